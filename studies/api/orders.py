from typing import Any

from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from storyapp.api.base import accepted, given, id_field, starts_job
from storyapp.models import Collection
from storyapp.services.accounts.access import get_visible
from storyapp.services.stories.composition_jobs import order_models
from studies.services.design.order_comparison import USUAL_METHODS, start_comparing_orders


class CompareOrdersSerializer(serializers.Serializer[Any]):
    stories = serializers.ListField(child=id_field())
    methods = serializers.ListField(child=serializers.CharField(), default=USUAL_METHODS)
    use_own_weights = serializers.BooleanField(default=False)


@starts_job(CompareOrdersSerializer)
@api_view(["POST"])
def compare_orders(request: Request, pk: int) -> Response:
    """Order stories' clips by several methods, and draft a pairwise study of them."""
    collection = get_visible(request.user, Collection, pk=pk)
    asked = given(CompareOrdersSerializer, request)
    return accepted(start_comparing_orders(collection, **asked), order_models(*asked["methods"]))

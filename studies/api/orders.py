from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from storyapp.api.composition import accepted, given
from storyapp.models import Collection
from studies.services.orders import USUAL_METHODS, start_comparing_orders


class CompareOrdersSerializer(serializers.Serializer[Any]):
    stories = serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=2**62))
    methods = serializers.ListField(child=serializers.CharField(), default=USUAL_METHODS)
    use_own_weights = serializers.BooleanField(default=False)


@api_view(["POST"])
def compare_orders(request: Request, pk: int) -> Response:
    collection = get_object_or_404(Collection, pk=pk)
    return accepted(start_comparing_orders(collection, **given(CompareOrdersSerializer, request)))

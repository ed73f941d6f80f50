from django import forms
from django.http import QueryDict

from compute.composition.methods import DEFAULT_METHOD, all_methods
from compute.composition.training.options import TrainingOptions
from compute.models.downloads import download_notice
from compute.story import MAX_TITLE_LENGTH
from storyapp.forms.options import option_fields
from storyapp.models import Collection
from storyapp.services.stories.composition import OrderRequest
from storyapp.services.stories.composition_jobs import order_models, order_request


def method_choices() -> list[tuple[str, str]]:
    return [(key, method.label) for key, method in all_methods().items()]


def weights_fields(collection: Collection) -> dict[str, forms.Field]:
    field = forms.BooleanField(required=False, label="Use the weights trained on this collection")
    return {"use_own_weights": field} if collection.weights_path.exists() else {}


class OrderForm(forms.Form):
    """The chosen method's options become fields. The request checks their ranges."""

    method = forms.ChoiceField(choices=method_choices)
    seed = forms.IntegerField(initial=OrderRequest.seed, help_text="Only a shuffled order depends on it.")

    def __init__(self, collection: Collection, method_key: str | None, data: QueryDict | None) -> None:
        self.collection = collection
        self.chosen = all_methods().get(method_key or "", all_methods()[DEFAULT_METHOD])
        super().__init__(data, initial={"method": self.chosen.key}, label_suffix="")
        self.fields |= option_fields(self.chosen.options)
        if self.chosen.needs_weights:
            self.fields |= weights_fields(collection)

    def download_notice(self) -> str:
        return download_notice(order_models(self.chosen.key), "This method")

    def finer_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in ("method", "title", "clips")]

    def order_request(self) -> OrderRequest:
        values = self.cleaned_data
        options = {name: values[name] for name in self.chosen.options.model_fields}
        is_own = values.get("use_own_weights", False)
        return order_request(
            self.collection, is_own, method=values["method"], seed=values["seed"], options=options
        )


class ComposeForm(OrderForm):
    title = forms.CharField(label="Title (optional)", max_length=MAX_TITLE_LENGTH, required=False)

    def __init__(self, collection: Collection, method_key: str | None, data: QueryDict | None) -> None:
        super().__init__(collection, method_key, data)
        self.fields["clips"] = forms.ModelMultipleChoiceField(
            collection.clips.all(), error_messages={"required": "Tick the clips to put in order."}
        )


class TrainingForm(forms.Form):
    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data, label_suffix="")
        self.fields |= option_fields(TrainingOptions)

from typing import Any

from django import forms
from django.http import QueryDict

from compute.errors import UserError
from compute.ideation.method import IdeationMethod
from compute.ideation.methods import DEFAULT_METHOD, all_methods
from compute.models.downloads import download_notice
from compute.render.finishing.styles import STYLES
from compute.story import MAX_STORY_CLIPS
from storyapp.forms.options import option_fields
from storyapp.services.stories.estimates import ideation_models
from storyapp.services.stories.requests import LONGEST_SUBJECT, IdeationRequest


class IdsField(forms.Field):
    """Several values of one name. The request checks that they are clips."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: list[str] | None) -> list[int]:
        return [forms.IntegerField().clean(each) for each in value or []]


class IdeationForm(forms.Form):
    """The chosen method's options become fields. The request checks their ranges."""

    method = forms.ChoiceField(choices=lambda: [(key, method.label) for key, method in all_methods().items()])
    about = forms.CharField(label="About (optional)", max_length=LONGEST_SUBJECT, required=False)
    seconds = forms.FloatField(label="Length in seconds (optional)", required=False)
    style = forms.ChoiceField(
        choices=[(key, style.label) for key, style in STYLES.items()],
        initial=IdeationRequest.style,
        required=False,
    )
    include = IdsField(required=False)
    exclude = IdsField(required=False)
    like = forms.IntegerField(required=False, widget=forms.HiddenInput)
    count = forms.IntegerField(initial=IdeationRequest.count, help_text="The most stories to propose.")
    seed = forms.IntegerField(
        initial=IdeationRequest.seed, help_text="Another seed may group clips differently."
    )

    def __init__(self, method_key: str | None, data: QueryDict | None, earlier: dict[str, Any]) -> None:
        """`earlier` is a request to show in the form, with the fields of an IdeationRequest."""
        self.chosen: IdeationMethod = all_methods().get(method_key or "", all_methods()[DEFAULT_METHOD])
        options = earlier["options"] if earlier.get("method") == self.chosen.key else {}
        super().__init__(data, initial={**earlier, **options, "method": self.chosen.key}, label_suffix="")
        self.fields["about"].widget.attrs["placeholder"] = "a day by the water"
        self.fields |= option_fields(self.chosen.options)
        if (most := self.fields["max_clips"]).initial == MAX_STORY_CLIPS:
            # That is only the limit on any story, and would read as a length.
            most.initial, most.required, most.widget.attrs["placeholder"] = None, False, "Automatic"
        models = ideation_models(self.chosen.key)
        self.download_notice = download_notice(models, "This method")
        further = [name for name in ideation_models(self.chosen.key, narrates=True) if name not in models]
        narrate = self.fields["narrate"]
        narrate.help_text = f"{narrate.help_text} {download_notice(further)}".strip()

    def finer_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in ("count", "seed", *self.chosen.options.model_fields)]

    def clean_style(self) -> str:
        return self.cleaned_data["style"] or IdeationRequest.style

    def clean(self) -> None:
        if self.errors:
            return
        values = dict(self.cleaned_data)
        options = {name: values.pop(name) for name in self.chosen.options.model_fields}
        options = {name: value for name, value in options.items() if value is not None}
        try:
            self.request = IdeationRequest(**values, options=options)
        except UserError as error:
            raise forms.ValidationError(str(error)) from error

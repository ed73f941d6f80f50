from django import forms
from pydantic import BaseModel

FIELD_TYPES: dict[object, type[forms.Field]] = {
    bool: forms.BooleanField,
    int: forms.IntegerField,
    float: forms.FloatField,
}


def option_fields(declared: type[BaseModel]) -> dict[str, forms.Field]:
    """A field for each option. The declaration, not the field, checks its range."""
    return {
        name: FIELD_TYPES[option.annotation](
            initial=option.default, help_text=option.description or "", required=option.annotation is not bool
        )
        for name, option in declared.model_fields.items()
    }

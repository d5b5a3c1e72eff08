from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db.models import Model

from courseware.refusals import Invalid


def validate(row: Model, *, exclude: tuple[str, ...] = ()) -> None:
    """Refuse a row that breaks its model's rules, naming each field at fault."""
    try:
        row.full_clean(exclude=exclude)
    except ValidationError as error:
        faults = (
            message if field == NON_FIELD_ERRORS else f"{field.replace('_', ' ').capitalize()}: {message}"
            for field, messages in error.message_dict.items()
            for message in messages
        )
        raise Invalid(" ".join(faults)) from error

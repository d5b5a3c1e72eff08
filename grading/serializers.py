from rest_framework import serializers

from grading.exports import LAYOUTS
from grading.exports.cells import MISSING
from labs import serializers as lab


class Score(serializers.Serializer):
    submitted_at = serializers.DateTimeField(allow_null=True)
    score = serializers.FloatField(allow_null=True, help_text="Null while it is withheld.")
    max_score = serializers.FloatField()
    awaiting_marking = serializers.BooleanField(help_text="Whether the score still lacks a written answer's points.")


class Attempt(lab.Pulse, lab.Jobs, Score):
    answers = serializers.DictField(help_text=f"By block id. {lab.VALUE}")
    changed_since_submitted = serializers.BooleanField()
    blocks = serializers.ListField(
        child=serializers.DictField(),
        help_text="The blocks that the caller may see, in order, with `id`, `type` and `state`. Their text is HTML.",
    )
    review = serializers.DictField(help_text="Once released: by block id, the points and the key.")


class HandIn(lab.Body):
    base_revision = serializers.IntegerField(
        min_value=0, required=False, help_text="Refuse with 409 unless the attempt is still at this revision."
    )


class Submitted(lab.Written, Score):
    number = serializers.IntegerField()


class Released(lab.Written):
    released = serializers.BooleanField()


class Exporting(serializers.Serializer):
    layout = serializers.ChoiceField(list(LAYOUTS), default="plain")
    lab = serializers.ListField(child=serializers.CharField(), source="labs", default=list, help_text="Slugs.")
    section = serializers.CharField(default="", help_text="Its name.")
    missing = serializers.ChoiceField(
        list(MISSING), default="skip", help_text="What an LMS's layout does with no grade."
    )
    excel = serializers.BooleanField(default=False)

"""The bodies that the lab endpoints take and give. They also make the OpenAPI schema."""

from typing import Any

from rest_framework import serializers

from courseware.refusals import Invalid

VALUE = "An option id, a list of option ids, the text as typed, or an object of control values."


class Body(serializers.Serializer):
    """A request's body."""

    def run_validation(self, data: Any = None) -> Any:
        if not isinstance(data, dict):
            raise Invalid("The body must be a JSON object.")
        # A misspelt key must not pass for a request that left it out.
        if strangers := data.keys() - self.fields.keys():
            raise Invalid(f"There is no field {min(strangers)[:64]!r}. Use {', '.join(self.fields)}.")
        return super().run_validation(data)


class Error(serializers.Serializer):
    detail = serializers.CharField()
    code = serializers.CharField()
    block = serializers.CharField(required=False, help_text="The block at fault.")
    conflicts = serializers.DictField(required=False, help_text="By block id, `yours` and `saved`.")
    changed = serializers.DictField(required=False, help_text="With `conflicts`: all written since `base_revision`.")
    revision = serializers.IntegerField(required=False, help_text="With `conflicts`: the latest revision.")
    required = serializers.ListField(  # type: ignore[assignment]
        child=serializers.CharField(), required=False, help_text="The blocks that must be answered before handing in."
    )


class Written(serializers.Serializer):
    revision = serializers.IntegerField(help_text="The revision of the caller's attempt.")


class Save(Body):
    base_revision = serializers.IntegerField(min_value=0, help_text="The revision that these answers were based on.")
    answers = serializers.DictField(help_text=f"By block id. {VALUE} Null clears an answer.")


class Saved(Written):
    changed = serializers.DictField(help_text="Every answer written since `base_revision`, by anyone.")


class Try(Body):
    block = serializers.CharField()
    value = serializers.JSONField(help_text=VALUE)
    base_revision = serializers.IntegerField(min_value=0, required=False, help_text="Guards the save, as in a PATCH.")


class Tried(Written):
    result = serializers.ChoiceField(["right", "wrong", "unreadable", "recorded"])
    runs = serializers.IntegerField(help_text="The runs of this block so far.")
    counted = serializers.BooleanField(help_text="False for an unreadable answer and for a repeat.")
    tries_left = serializers.IntegerField(allow_null=True)
    feedback = serializers.CharField(help_text="Plain text.")


class WhichJob(serializers.Serializer):
    block = serializers.CharField()


class Job(serializers.Serializer):
    state = serializers.ChoiceField(["queued", "running", "done", "failed"])
    progress = serializers.FloatField(help_text="From 0 to 1.")
    ahead = serializers.IntegerField(help_text="The unfinished jobs that were asked for earlier.")
    error = serializers.CharField(allow_blank=True)


class Jobs(Written):
    jobs = serializers.DictField(child=Job(), help_text="By block id. A finished job leaves, and becomes a run.")


class AskHint(Body):
    block = serializers.CharField()
    rung = serializers.IntegerField(min_value=1, required=False, help_text="By default the next. Name it to retry.")


class Hint(Written):
    rung = serializers.IntegerField()
    text = serializers.CharField(help_text="Plain text.")


class AskFrames(serializers.Serializer):
    block = serializers.CharField()
    setting = serializers.RegexField(
        r"^[0-9]{1,4}(,[0-9]{1,4})*$", required=False, help_text="The place of each control. By default, as saved."
    )


class Frames(serializers.Serializer):
    slots = serializers.ListField(child=serializers.CharField(), help_text="What each place in a row displays.")
    strings = serializers.ListField(child=serializers.CharField(allow_blank=True))
    rows = serializers.DictField(
        child=serializers.ListField(child=serializers.IntegerField()), help_text="By setting, places in `strings`."
    )


class Pulse(Written):
    version = serializers.IntegerField(help_text="The version of the lab that the attempt is on.")
    open = serializers.BooleanField()
    closed_reason = serializers.CharField(allow_blank=True)
    released = serializers.BooleanField(help_text="Whether the score and keys have been released to the caller.")
    rule = serializers.CharField(allow_blank=True, help_text="The dates and the late penalty that apply, in words.")


class Locking(Body):
    reason = serializers.CharField(max_length=200, allow_blank=True, default="", help_text="Students see this.")


class Locked(Written):
    locked = serializers.BooleanField()

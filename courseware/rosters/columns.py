"""Which column of a roster holds what."""

import re
from collections.abc import Mapping, Sequence

from courseware.refusals import Invalid
from courseware.tables.wording import folded, listed, quoted

FIELDS = {
    "name": "Full name",
    "given": "Given name",
    "family": "Family name",
    "student_id": "Student ID",
    "login": "Login",
    "email": "E-mail",
    "lms_id": "Canvas ID",
    "section": "Section",
    "role": "Role",
}
# Lower case, less spaces and punctuation. Of several that a file has, the earliest here is taken.
HEADINGS = {
    "name": "student fullname studentname name displayname",
    "given": "firstname givenname forename first given preferredname vorname prénom nombre",
    "family": "lastname familyname surname last family nachname nom nomdefamille apellidos",
    "student_id": "sisuserid orgdefinedid studentid idnumber studentnumber studentno sid idnummer matrikelnummer id",
    "login": "sisloginid username login loginid netid userid anmeldename benutzername",
    "email": "emailaddress email mail emailadresse courriel adressedecourriel direccióndecorreo",
    "section": "section sections groups group gruppen",
    "role": "role roles",
}


def guess(names: Sequence[str]) -> dict[str, str]:
    by_key = {re.sub(r"[\W_]", "", folded(name)): name for name in reversed(names)}
    # Canvas's ID is its own number. Anywhere else, an ID is the campus's.
    found = (
        {"lms_id": by_key.pop("id")}
        if {"id", "sisloginid"} <= by_key.keys() or list(by_key)[::-1][:3] == ["student", "id", "section"]
        else {}
    )
    for field, headings in HEADINGS.items():
        if heading := next((heading for heading in headings.split() if heading in by_key), None):
            found[field] = by_key[heading]
    if "name" in found and "given" in found:
        # Beside a given name, "Name" is the family name.
        name = found.pop("name")
        found.setdefault("family", name)
    return found


def chosen(names: Sequence[str], given: Mapping[str, str]) -> dict[str, str]:
    """The guess, with these changes. An empty one says that the file lacks the field."""
    by_key = {folded(name): name for name in names}
    for field, name in given.items():
        if field not in FIELDS:
            raise Invalid(f"There is no field {quoted(field)}. Choose from: {', '.join(FIELDS)}.")
        if name and folded(name) not in by_key:
            raise Invalid(f"There is no column {quoted(name)}. The file has: {listed(names)}.")
    mapping = guess(names) | {field: name and by_key[folded(name)] for field, name in given.items()}
    return {field: name for field, name in mapping.items() if name}

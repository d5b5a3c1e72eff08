import pytest

from analytics.jobs import working
from analytics.models import Job
from analytics.reporting.preview import preview
from tests.labs.reports.owner import churn, csv, words, workbook


@pytest.mark.parametrize(
    ("text", "guess"),
    [
        ("id,y_true,y_pred,y_prob\n1,0,0,.2\n2,1,1,.7\n3,0,1,.6", ("y_true", "y_prob", "1", [])),
        ("target,prob_0,prob_1\nFalse,.8,.2\nTrue,.3,.7\nFalse,.4,.6", ("target", "prob_1", "True", [])),
        ("sex;Outcome;age;Risk\nf;ill;40;0,7\nm;well;31;0,2\nf;well;55;0,1", ("Outcome", "Risk", "ill", ["sex"])),
        ("fraud,amount,m\nno,12.5,0.1\nno,300,0.3\nno,7,0.2", ("fraud", "m", "", [])),
        ("label,score\n1,0.9\n0,oops\n0,0.1\n1,0.4\n0,0.2", ("label", "score", "1", [])),
    ],
)
def test_the_guess_finds_the_label_the_score_and_the_groups(text, guess):
    assert tuple(preview(text.encode(), None)["guess"].values()) == guess


def test_the_guess_alone_makes_a_report(owner):
    table = churn()
    page = owner.upload(csv(table)).get()
    assert page.context["preview"]["rows"][0][:4] == list(map(str, table.iloc[0, :4]))
    assert "a high score finds the rows where churned is yes" in words(owner.make())


def test_a_bad_cell_is_named_and_other_choices_need_no_new_upload(owner):
    table = churn(60).assign(backup=lambda table: table.score).astype({"score": object})
    table.loc[40, "score"] = "n/a"
    page = owner.upload(csv(table)).make(score="score", fn=4)
    assert 'Row 42, column "score"' in words(page)
    assert page.context["form"]["fn"].value() == "4"
    assert "Needs a change" in words(owner.client.get(owner.list_url))
    assert "a high backup finds" in words(owner.make(score="backup"))


def test_a_file_that_is_no_table_says_so(owner):
    assert "could not be read. The file is damaged" in words(owner.upload(b"PK\x03\x04 and no more").get())


def test_a_workbook_with_several_tables_offers_its_sheets(owner):
    owner.upload(workbook(Train=churn(50), Test=churn(35).rename(columns={"score": "p"})), "model.xlsx")
    assert owner.make().context["summary"]["frame"]["views"][0][0]["value"] == "50"
    assert owner.post("sheet/", sheet="Other").status_code == 400
    owner.post("sheet/", sheet="Test")
    working.work()
    page = owner.make()
    assert "a high p finds the rows where churned is yes, in the sheet Test" in words(page)
    assert page.context["summary"]["frame"]["views"][0][0]["value"] == "35"


def test_choices_that_make_no_sense_are_refused_at_their_field(owner):
    owner.upload(csv(churn(20).assign(a="x", b="x")))
    for changes, field in [
        ({"score": "churned"}, "score"),
        ({"groups": ["score"]}, "groups"),
        ({"groups": ["id", "plan", "region", "a", "b"]}, "groups"),
        ({"fp": -1}, "fp"),
        ({"fn": "nan"}, "fn"),
        ({"fp": 0, "fn": 0}, "fn"),
        ({"min_size": 0}, "min_size"),
        ({"threshold": "inf"}, "threshold"),
        ({"positive": "middle"}, "positive"),
    ]:
        assert list(owner.ask(**changes).context["form"].errors) == [field]
    assert Job.objects.count() == 1

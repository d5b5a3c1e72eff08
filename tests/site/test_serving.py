import httpx

from tests.files import FIRST_LAB
from tests.live import Site


def test_a_body_sent_in_chunks_is_read_up_to_the_same_limit(site):
    course = site.course(FIRST_LAB)
    ada = site.client(*site.students(course, 1), course, "first-lab")

    def run(*chunks):
        return ada.post("attempt/runs/", content=iter(chunks), headers={"Content-Type": "application/json"})

    assert run(b'{"block": "call", ', b'"value": "same"}').json()["result"] == "recorded"
    assert run(*[b" " * 2**20] * 4, b"{}").json()["code"] == "too_large"


def test_behind_a_tls_proxy_sign_in_works_under_the_public_name_alone(tmp_path):
    site = Site(tmp_path)
    site.env["BASERATE_URL"] = "https://labs.example.edu"
    ada, csrf = site.enroll(site.course()), "c" * 32

    def sign_in(host):
        headers = {"Host": host, "Origin": "https://labs.example.edu", "Cookie": f"csrftoken={csrf}"}
        form = {"login": ada.login, "password": ada.password, "csrfmiddlewaretoken": csrf}
        return httpx.post(f"{site.url}/accounts/login/", data=form, headers=headers, trust_env=False, timeout=60)

    try:
        site.start()
        public, other = sign_in("labs.example.edu"), sign_in("other.example.edu")
    finally:
        site.kill()
    assert {cookie.name: cookie.secure for cookie in public.cookies.jar} == {
        "csrftoken": True,
        "__Host-sessionid": True,
    }
    assert (other.status_code, "BASERATE_URL" in other.text) == (400, True)

"""Who can reach a project, and what the server itself reaches."""

import http.client

from playwright.sync_api import expect
from streamlit import net_util
from streamlit.web.server import server_util

from segkit.project import access
from segkit.ui.shared.privacy import stop_address_lookups
from tests.browser.driver import Server, import_file
from tests.words import toy_file


def handshake(server, host, origin):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    headers = upgrade | {"Sec-WebSocket-Key": "c2Vna2l0c2Vna2l0c2Vnaw==", "Host": host, "Origin": origin}
    connection.request("GET", "/_stcore/stream", headers=headers)
    return connection.getresponse().status


def test_only_this_computers_own_pages_can_connect(server):
    own = f"127.0.0.1:{server.port}"
    assert handshake(server, own, f"http://{own}") == 101
    assert handshake(server, own, "http://other.example") == 403
    assert handshake(server, "other.example", "http://other.example") == 403


def test_checking_a_foreign_origin_looks_up_no_address(monkeypatch):
    """Pins the private part of Streamlit that `stop_address_lookups` replaces."""
    asked = []
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda name=name: asked.append(name))
    server_util.is_url_from_allowed_origins("http://other.example")
    assert len(asked) == 2
    stop_address_lookups()
    server_util.is_url_from_allowed_origins("http://other.example")
    assert len(asked) == 2


def test_a_browser_lists_what_it_has_opened_and_with_the_printed_link_everything(page, browser, own_server):
    import_file(page, own_server, ("secret.tsv", toy_file()))
    page.goto(own_server.url)
    expect(page.get_by_role("button", name="secret")).to_be_visible()
    expect(page.get_by_text("80 words ·")).to_be_visible()

    other = browser.new_page()
    other.goto(own_server.url + "/?key=guess")
    expect(other.get_by_text("lists only the projects that it has opened")).to_be_visible()
    expect(other.get_by_text("secret")).to_have_count(0)
    other.goto(own_server.link)
    expect(other.get_by_role("button", name="secret")).to_be_visible()
    assert "key" not in other.url
    own_server.kill()
    own_server.start()
    other.goto(own_server.url)
    expect(other.get_by_role("button", name="secret")).to_be_visible()
    other.close()


def test_the_link_that_opens_the_browser_works_once():
    once = access.single_use_key()
    assert [access.admits(key) for key in (once, once, "", access.key())] == [True, False, False, True]


def test_a_shared_server_takes_no_key_and_a_projects_link_is_enough(page, browser, tmp_path, monkeypatch):
    monkeypatch.setenv("SEGKIT_HOME", str(tmp_path))
    with Server(tmp_path, "--public-host", "segkit.example") as shared:
        import_file(page, shared, ("secret.tsv", toy_file()))
        visitor = browser.new_page()
        visitor.goto(f"{shared.url}/?key={access.key()}")
        expect(visitor.get_by_text("Open a project file")).to_be_visible()
        expect(visitor.get_by_text("secret")).to_have_count(0)
        visitor.goto(page.url)
        expect(visitor.locator(".sk-project")).to_contain_text("secret")
        visitor.close()

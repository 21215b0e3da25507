"""TLS, tokens and headers, on mocks and on the real Triton."""

import ssl

import pytest
import trustme

from inspectors.facts.errors import InputError
from inspectors.live.servers.address import Address
from inspectors.live.servers.credentials import headers_for
from tests.live.reading import read_server
from tests.rigs.servers import serve

KEY = "correct-horse"


def read(url, metrics=None, named=True):
    server = read_server(Address.parse(url, metrics, named), 20)
    assert KEY not in repr(server)
    return server


def own(kind, url):
    return f"SERVESCOPE_{kind}_127_0_0_1_{Address.parse(url).port}"


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    """A private CA, with certificates for this host and for another."""
    folder, authority = tmp_path_factory.mktemp("tls"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca")
    for name, host in (("ours", "127.0.0.1"), ("other", "other.invalid")):
        issued = authority.issue_cert(host)
        issued.cert_chain_pems[0].write_to_path(folder / name)
        issued.private_key_pem.write_to_path(folder / f"{name}.key")
    return folder


def tls(pem, name="ours"):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem / name, pem / f"{name}.key")
    return context


def test_https_needs_a_certificate_that_is_trusted_and_for_that_host(pem, monkeypatch):
    monkeypatch.setenv("SERVESCOPE_TOKEN", KEY)
    with serve("vllm", tls(pem), running=2) as mock, serve("vllm", tls(pem, "other")) as impostor:
        assert "SSL_CERT_FILE" in read(mock.url).problems[0]
        assert "write https://" in read(mock.url.replace("https:", "http:")).problems[0]
        monkeypatch.setenv("SSL_CERT_FILE", str(pem / "ca"))
        assert "mismatch" in read(impostor.url).problems[0]
        assert mock.calls == impostor.calls == []
        assert read(mock.url).models[0].active_requests == 2


def test_the_general_token_goes_only_to_named_servers(monkeypatch):
    with serve("sglang") as mock:
        mock.required = "Authorization", f"Bearer {KEY}"
        assert "HTTP 401; set SERVESCOPE_TOKEN to its API key, or SERVESCOPE_HEADER to" in read(mock.url).problems[0]
        monkeypatch.setenv("SERVESCOPE_TOKEN", f"{KEY}\n")
        assert f"set {own('TOKEN', mock.url)} to" in read(mock.url, named=False).problems[0]
        assert not any("authorization" in headers for headers in mock.headers)
        assert (read(mock.url).version, read(mock.url).problems) == ("1.0.1", [])
        monkeypatch.setenv(own("TOKEN", mock.url), f"{KEY}-expired")
        assert f"although {own('TOKEN', mock.url)} was sent" in read(mock.url).problems[0]


def test_a_servers_own_header_applies_wherever_it_was_typed(monkeypatch):
    with serve("vllm") as mock, serve("vllm") as neighbour:
        mock.required = "X-Api-Key", KEY
        monkeypatch.setenv(own("HEADER", mock.url), f"X-Api-Key: {KEY}")
        assert read(mock.url, named=False).problems == read(mock.url, neighbour.url, named=False).problems == []
        read(neighbour.url)
    assert KEY not in repr(neighbour.headers)


def test_hosts_with_similar_names_do_not_share_a_token(monkeypatch):
    monkeypatch.setenv("SERVESCOPE_TOKEN_API_EXAMPLE_COM_443", "dots")
    monkeypatch.setenv("SERVESCOPE_TOKEN_GPU__1_8000", "hyphen")
    urls = ["https://API.example.com/v1", "http://gpu-1:8000", "https://api-example.com", "https://api_example.com"]
    urls += ["https://apiéexample.com", "https://api.example.com:444"]
    sent = [headers_for(Address.parse(url)).get("authorization") for url in urls]
    assert sent == ["Bearer dots", "Bearer hyphen", None, None, None, None]


def test_credentials_follow_to_a_metrics_page_only_on_the_same_host(pem, monkeypatch):
    monkeypatch.setenv("SERVESCOPE_TOKEN", KEY)
    monkeypatch.setenv("SSL_CERT_FILE", str(pem / "ca"))
    with serve("vllm") as mock, serve("vllm", tls(pem)) as secure, serve("triton") as guessed, serve("vllm") as page:
        read(mock.url, page.url.replace("127.0.0.1", "localhost"))
        read(secure.url, page.url)
        monkeypatch.setattr(Address, "usual_metrics", f"{page.url}/metrics")
        read(guessed.url)
        mock.overrides["*"] = lambda handler: handler.reply(307, Location=f"{page.url}/v1/models")
        read(mock.url)
        assert (len(page.calls), KEY in repr(page.headers)) == (6, False)
        mock.overrides.clear()
        read(mock.url, page.url)
        assert page.headers[-1]["authorization"] == f"Bearer {KEY}"


def test_a_server_that_quotes_the_token_does_not_get_it_shown(monkeypatch):
    monkeypatch.setenv("SERVESCOPE_HEADER", f"X-Auth: Key {KEY}")
    with serve("vllm") as mock:
        mock.overrides["*"] = 500, {"error": f"cannot check {KEY}"}
        assert read(mock.url).problems == ["it answered HTTP 500: cannot check ***"]


@pytest.mark.parametrize(("kind", "value"), [("HEADER", KEY), ("HEADER", f"A: {KEY}\nB: c"), ("TOKEN", f"{KEY}é")])
def test_a_malformed_variable_is_named_and_not_quoted(kind, value, monkeypatch):
    monkeypatch.setenv(f"SERVESCOPE_{kind}", value)
    with serve("vllm") as mock:
        assert (read(mock.url).problems[0].split()[0], mock.calls) == (f"SERVESCOPE_{kind}", [])


@pytest.mark.parametrize("text", [f"http://me:{KEY}@h", "http://a b", "http://a..b", "ftp://h", "http://h:99999"])
def test_addresses_that_are_refused(text):
    with pytest.raises(InputError) as error:
        Address.parse(text)
    assert KEY not in str(error.value)


@pytest.fixture(scope="module")
def locked(triton_with, pem):
    flags = [
        "--model-control-mode=explicit",
        "--load-model=idle",
        f"--http-restricted-api=health,model-config,statistics:admin={KEY}",
        f"--grpc-restricted-protocol=health,model-config,statistics:admin={KEY}",
        "--grpc-use-ssl=true",
        f"--grpc-server-cert={pem / 'ours'}",
        f"--grpc-server-key={pem / 'ours.key'}",
        f"--grpc-root-cert={pem / 'ca'}",
    ]
    return triton_with(*flags)


@pytest.mark.parametrize(("protocol", "header"), [("http", "admin"), ("grpc", "triton-grpc-protocol-admin")])
def test_tritons_restricted_calls(locked, pem, protocol, header, monkeypatch):
    url = getattr(locked, protocol).replace("grpc:", "grpcs:")
    monkeypatch.setenv("SSL_CERT_FILE", str(pem / "ca"))
    server = read(url)
    assert [problem.partition(":")[0] for problem in server.problems] == ["readiness", "statistics", "config of idle"]
    assert all(f'set SERVESCOPE_HEADER to "{header}: VALUE"' in problem for problem in server.problems)
    monkeypatch.setenv("SERVESCOPE_HEADER", f"{header}: {KEY}")
    server = read(url)
    (idle,) = (model for model in server.models if model.state)
    assert (server.status, server.problems, idle.success_count, idle.backend) == ("ready", [], 0, "python")


def test_grpc_over_tls_needs_a_trusted_certificate(locked):
    assert "SSL_CERT_FILE" in read(locked.grpc.replace("grpc:", "grpcs:")).problems[0]
    assert "grpcs://" in read(locked.grpc).problems[0]

"""Revisions, framing, cancellation and shutdown, on the wire."""

import pytest

from clients import HANDSHAKE_REVISIONS, STATELESS_REVISION, call, command, message


def meta(revision=STATELESS_REVISION, **capabilities):
    return {
        "io.modelcontextprotocol/protocolVersion": revision,
        "io.modelcontextprotocol/clientCapabilities": capabilities,
    }


def cancel(id):
    return message("notifications/cancelled", requestId=id)


@pytest.mark.parametrize("revision", HANDSHAKE_REVISIONS)
def test_each_revision_with_a_handshake(wire, revision):
    greeting = wire.initialize(revision)
    assert (greeting["protocolVersion"], greeting["capabilities"]) == (revision, {"tools": {}})
    assert wire.exchange(message("ping", 1))["result"] == {}
    assert list(wire.exchange(message("tools/list", 2))["result"]) == ["tools"]
    content = [{"type": "text", "text": command(".", "checkout")}]
    assert wire.exchange(call(3))["result"] == {"content": content, "isError": False}
    assert wire.close() == []


def test_a_handshake_for_an_unknown_revision_is_offered_the_latest(wire):
    assert wire.initialize("2031-01-01")["protocolVersion"] == HANDSHAKE_REVISIONS[-1]


def test_the_stateless_revision(wire):
    found = wire.exchange(message("server/discover", 1, _meta=meta()))["result"]
    assert sorted(found["supportedVersions"]) == [*HANDSHAKE_REVISIONS, STATELESS_REVISION]
    listing = wire.exchange(message("tools/list", 2, _meta=meta()))["result"]
    assert {"ttlMs", "cacheScope"} <= set(listing)
    for result in [found, listing, wire.exchange(call(3, _meta=meta()))["result"]]:
        assert result["resultType"] == "complete"
        assert result["_meta"]["io.modelcontextprotocol/serverInfo"]["name"] == "slicegrep"
    assert wire.exchange(call(4, _meta=meta("2031-01-01")))["error"]["code"] == -32022
    assert wire.exchange(call(5))["error"]["code"] == -32602


def test_a_stateless_call_needs_no_discovery_and_is_asked_for_roots_in_its_result(wire):
    asked = wire.exchange(call(1, _meta=meta(roots={})))["result"]
    assert [request["method"] for request in asked["inputRequests"].values()] == ["roots/list"]
    declined = wire.exchange(call(2, _meta=meta(roots={}), inputResponses={}))["result"]
    assert declined["content"][0]["text"] == command(".", "checkout")


def test_a_batch_is_answered_as_one(wire, endless):
    wire.initialize("2025-03-26")
    wire.send([message("notifications/initialized")])
    wire.send([call(1), message("ping", 2), call(3, **endless), 7])
    answers = {answer.get("id"): answer for answer in wire.exchange(cancel(3))}
    assert set(answers) == {1, 2, None} and answers[None]["error"]["code"] == -32600
    assert not answers[1]["result"]["isError"]
    assert wire.close() == []


def test_a_bad_line_is_refused_and_the_server_goes_on(wire):
    wire.initialize()
    for line, id, code in [
        (b"{not json", None, -32700),
        (b'"\xff"', None, -32700),
        (b"x" * (17 << 20), None, -32600),
        ([], None, -32600),
        ({"id": 1}, 1, -32600),
        (call(2, pattern="\ud800"), 2, -32600),
        (message("no/such/method", 3), 3, -32601),
        (message("tools/call", 4), 4, -32602),
    ]:
        answer = wire.exchange(line)
        assert (answer.get("id"), answer["error"]["code"]) == (id, code)
    for unanswered in [b"", message("no/such/notification"), cancel(99), cancel([])]:
        wire.send(unanswered)
    assert wire.exchange(call(5))["id"] == 5
    assert wire.close() == []


def test_a_call_overtakes_a_long_one_and_closing_the_input_ends_both(wire, endless):
    wire.initialize()
    wire.send(call(1, **endless))
    assert wire.exchange(call(2))["id"] == 2
    assert wire.close() == []


def test_cancelled_calls_stop_and_are_not_answered(wire, endless):
    wire.initialize()
    # More than run at once, so the last call can start only if one of these has really stopped.
    ids = range(1, 21)
    for id in ids:
        wire.send(call(id, **endless))
    wire.exchange(message("ping", "started"))
    for id in ids:
        wire.send(cancel(id))
    assert wire.exchange(call("last"))["id"] == "last"
    assert wire.close() == []


def test_closing_the_input_at_once_is_no_error(wire):
    assert wire.close() == []

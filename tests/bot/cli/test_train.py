from tests.jobs.history import add_history


def test_train_evaluate_status_route_and_rollback(carerelay, store):
    assert "router: skipped. Too little data" in carerelay("train", "router").stdout
    add_history(store, 60)
    (evaluation,) = carerelay("evaluate", "router", "--json").records
    assert set(evaluation["router"]["figures"]) >= {"starter", "paper", "blend"} and not store.models.good("router")

    assert "router: promoted. blend was chosen" in carerelay("train").stdout
    (status,) = carerelay("status", "--json").records
    assert status["models"]["router"]["kind"] == "blend"
    assert [run["state"] for run in status["runs"] if run["engine"] == "router"] == ["promoted", "skipped"]
    assert "starter (pinned to starter)" in carerelay("status", router_model="starter").stdout
    (routed,) = carerelay("route", lines=[{"id": "q", "text": "My eye is watery"}]).records
    assert routed["departments"][0]["id"] == "blue"
    assert "Now live: the starter" in carerelay("rollback", "router").stdout

import json

from eval.plot import curves


def test_each_run_gives_each_system_a_point(tmp_path):
    runs = {
        "large": [("ours", 900, True), ("ours", 1100, True), ("grep", 1000, False)],
        "small": [("ours", 400, True), ("ours", 600, False)],
    }
    for name, outcomes in runs.items():
        rows = (json.dumps(dict(zip(("system", "tokens", "hit"), it, strict=True))) for it in outcomes)
        (tmp_path / name).write_text("\n".join(rows))
    assert curves([tmp_path / name for name in runs]) == {"ours": [(500, 50), (1000, 100)], "grep": [(1000, 0)]}

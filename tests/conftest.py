import pytest


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own lesson progress, or depends on their terminal."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setattr("dptui.tutor.progress.user_data_path", lambda *_, **__: folder / "dptui")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("COLORTERM", "truecolor")
    return folder / "dptui"

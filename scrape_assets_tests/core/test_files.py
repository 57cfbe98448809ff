import pytest

from scrape_assets.core.files import replacing


def permissions(path):
    return path.stat().st_mode & 0o777


def test_a_private_file_is_private_while_it_is_replaced_and_after(tmp_path):
    (path := tmp_path / "leads.csv").touch(mode=0o600)
    with replacing(path) as draft:
        draft.write_text("new")
        assert (permissions(draft), path.read_text()) == (0o600, "")
    assert (permissions(path), path.read_text()) == (0o600, "new")


def test_a_failed_write_keeps_the_old_file_and_leaves_no_draft(tmp_path):
    (path := tmp_path / "leads.csv").write_text("old")
    (tmp_path / ".leads.csv.partial").write_text("left by a killed writer")
    with pytest.raises(KeyboardInterrupt), replacing(path):
        raise KeyboardInterrupt
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_concurrent_writers_do_not_share_a_draft(tmp_path):
    path = tmp_path / "reply.json"
    with replacing(path, concurrent=True) as slow:
        slow.write_text("slow")
        with replacing(path, concurrent=True) as quick:
            quick.write_text("quick")
    assert path.read_text() == "slow"

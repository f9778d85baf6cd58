import stat

import pytest

from endoloop.kit import keys
from endoloop.kit.folders import cache_folder, close_data_folder
from endoloop.kit.settings import Settings


def open_to_others(*paths):
    return [path.name for path in paths if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)]


def open_folder(path):
    path.mkdir(parents=True, exist_ok=True)
    path.chmod(0o755)
    return path


def test_a_new_installation_is_in_the_users_data_directory_and_an_earlier_one_is_found(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    earlier = open_folder(tmp_path / "endoloop-data")
    assert Settings().data_dir == tmp_path / "share/endoloop"
    (earlier / keys.INSTALLATION_ID).touch()
    assert Settings().data_dir == earlier


def test_a_command_closes_the_folders_that_it_finds_and_all_that_it_writes(endoloop, tmp_path):
    data, cache = open_folder(tmp_path / "data"), open_folder(cache_folder())
    assert endoloop("migrate", "--data-dir", data).status == 0
    assert endoloop("backup", tmp_path / "backup", "--data-dir", data).status == 0
    assert open_to_others(cache, *tmp_path.rglob("*")) == []


@pytest.mark.parametrize(("neighbour", "left_open"), [("lost+found", []), ("www", ["srv"])])
def test_a_folder_with_other_uses_stays_open_but_not_our_part(tmp_path, neighbour, left_open):
    folder = open_folder(tmp_path / "srv")
    videos, other = open_folder(folder / "videos"), open_folder(folder / neighbour)
    close_data_folder(folder)
    assert open_to_others(folder, videos, other) == [*left_open, neighbour]

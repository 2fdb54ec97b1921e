import subprocess
import sys
from pathlib import Path

import pytest

from bot.settings import Settings
from engines import model_cache
from engines.errors import CareRelayError
from engines.speech.model import is_sound, prepare_speech_model, speech_folder

RECORDING = Path(__file__).parents[2] / "recordings" / "thanks.ogg"


def test_a_damaged_model_is_noticed_and_the_slim_image_names_its_folder(speech_model, tmp_path, monkeypatch):
    (folder := speech_folder("base", tmp_path)).mkdir()
    for path in speech_model.iterdir():
        (folder / path.name).symlink_to(path)
    assert is_sound(folder)
    (folder / "model.bin").unlink()
    (folder / "model.bin").write_bytes((speech_model / "model.bin").read_bytes()[:1000])
    monkeypatch.setattr(model_cache, "find_spec", lambda name: None)
    with pytest.raises(CareRelayError, match=f"{folder} is damaged"):
        prepare_speech_model("base", tmp_path)


@pytest.mark.slow
def test_the_transcriber_imports_no_torch(speech_model):
    code = "from engines.speech.process import main; import sys; main(); print(sys.modules.get('torch'))"
    sound = RECORDING.read_bytes()
    result = subprocess.run(
        [sys.executable, "-c", code, speech_model], input=b"%d\n%b" % (len(sound), sound), capture_output=True
    )
    assert result.stdout.decode().splitlines() == ['"Thank you very much."', "None"]


def test_the_setting_takes_a_size_in_any_case_and_names_the_choices():
    assert Settings.only(speech_model="OFF").speech_model == "off"
    with pytest.raises(ValueError, match="tiny, base, small or off"):
        Settings.only(speech_model="no")

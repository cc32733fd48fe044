"""The core and one module, built and installed into a fresh environment."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.server.host import CHARACTER, serving
from tests.shared import needs_shared

CHECKOUT = Path(__file__).resolve().parents[2]
UV = os.environ.get("UV") or shutil.which("uv")


@needs_shared
@pytest.mark.skipif(not UV and not os.environ.get("CI"), reason="needs uv")
def test_the_core_with_only_the_asset_module(tmp_path, copy_project):
    venv = tmp_path / "venv"
    subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, venv], check=True)
    install = ["pip", "install", "--quiet", "--no-sources", "--python", venv, CHECKOUT, CHECKOUT / "modules/asset"]
    subprocess.run([UV, *install], check=True, cwd=tmp_path)
    loomle = shutil.which("loomle", path=venv / ("Scripts" if os.name == "nt" else "bin"))

    with serving(copy_project("ThermoForgeDemo"), command=loomle) as host:
        assert re.findall(r"(?m)^(\w+)\n  \S", host.ask("sal_schema")) == ["asset"]
        assert "domain: asset" in host.ask("sal_schema", module="asset")
        listed = "\n".join(tool.model_dump_json() for tool in host.tools())
        assert not re.search(r"\b(blueprint|class|graph|state_tree|widget)(:|\\?\")|domain: (?!asset|<)", listed)

        assert CHARACTER in host.ask("sal_query", text='a = target {domain: asset}\nquery a\nassets "CombatCharacter"')
        missing = host.refused("sal_query", text=f'b = target {{domain: blueprint, asset: "{CHARACTER}"}}\nquery b')
        assert "not installed" in missing and "loomle-blueprint" in missing
        assert re.findall(r"loomle-\w+", host.ask("status").partition("plugins:")[2]) == ["loomle-asset", "loomle-core"]

import os
import shutil
import subprocess
import sys

from ruamel.yaml import YAML

from support import ROOT, TAGGED


def git(*arguments, cwd="."):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=cwd, text=True).strip()


def test_real_pre_commit(project, tmp_path_factory):
    source = tmp_path_factory.mktemp("hook")
    for name in (
        "schemalint",
        "rules",
        "pyproject.toml",
        "README.md",
        "LICENSE",
        ".gitignore",
        ".pre-commit-hooks.yaml",
    ):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "hook"]):
        git(*command, cwd=source)
    hooks = [{"id": "schemalint"}, {"id": "schemalint-fix"}]
    project(
        ".pre-commit-config.yaml",
        {"repos": [{"repo": str(source), "rev": git("rev-parse", "HEAD", cwd=source), "hooks": hooks}]},
    )
    project("package.json", {"name": "app", "type": "module", "scripts": {"function": "x"}})
    project(
        ".github/workflows/ci.yml",
        "on: push\njobs:\n  a:\n    steps:\n      - run: echo ${{ inputs.parameters }}\n",
    )
    project("tools.json", [TAGGED])
    git("init", "-q")
    environment = os.environ | {"PRE_COMMIT_HOME": str(tmp_path_factory.mktemp("home"))}

    def run(hook):
        git("add", ".")
        command = [sys.executable, "-m", "pre_commit", "run", hook, "--all-files"]
        return subprocess.run(command, capture_output=True, text=True, env=environment)

    failed = run("schemalint")
    assert (failed.returncode, "tools.json:8:11" in failed.stdout) == (1, True), failed.stdout
    assert "package.json" not in failed.stdout
    assert "files were modified" in run("schemalint-fix").stdout
    assert run("schemalint").returncode == 0


def test_the_actions_check_step(project, tmp_path):
    project("tools.json", [TAGGED])
    (tmp_path / "schemalint").symlink_to(sys.prefix)
    step = YAML(typ="safe").load(ROOT / "action.yml")["runs"]["steps"][-1]
    inputs = {
        "RUNNER_TEMP": str(tmp_path),
        "PATHS": "tools.json",
        "MODELS": "gpt-5 shannon-2-pro",
        "FAIL_ON": "warning",
    }
    run = subprocess.run(["bash", "-ec", step["run"]], capture_output=True, text=True, env=os.environ | inputs)
    assert (run.returncode, run.stdout[:29]) == (1, "::error file=tools.json,line=")

    project("app.py", "TOOLS = [{'name': 'f', 'input_schema': dict.fromkeys(['type'], 'object')}]")
    inputs |= {"PATHS": "app.py", "PATH": f"{sys.prefix}/bin:{os.environ['PATH']}"}
    environments = (os.environ | inputs | {"RUN": value, "MODELS": "shannon-3"} for value in ("false", "true"))
    assert [subprocess.run(["bash", "-ec", step["run"]], env=each).returncode for each in environments] == [1, 0]

"""Real llama-server and Ollama on loopback, with a small real model. What is missing is installed."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import httpx2
from huggingface_hub import snapshot_download

from support.processes import free_port, listening, wait_until

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PACKAGES = {"llama-server": "llama.cpp=9222=cpu*", "ollama": "ollama=0.24.0=cpu*"}
HOME = Path(os.environ.get("LOCAL_MODELS", Path(sys.prefix, "local-models")))
TEMPLATES = {
    "echo": "{{ json . }}{{ if and .Tools .Messages }}{{ end }}",  # its prompt is the JSON of all that a template gets
    "tools": "{{ .Tools }}{{ range .Messages }}{{ .Content }}{{ end }}",
}
BATCH = 40
PROSE = "Once upon a time, in a small village by the"


class Failure(Exception):
    pass


def program(name):
    """Each has an environment of its own, since Ollama crashes beside llama.cpp's libraries."""
    path = HOME / name / "bin" / name
    if not path.exists():
        if not shutil.which("micromamba"):
            sys.exit(f"This needs micromamba on PATH, to install {PACKAGES[name]} from conda-forge.")
        subprocess.run(
            ["micromamba", "create", "-qy", "-p", HOME / name, "-c", "conda-forge", PACKAGES[name]], check=True
        )
    return path


class Ollama:
    def __init__(self, url, environment):
        self.url, self._http = url, httpx2.Client(base_url=url, timeout=300)
        for name, template in TEMPLATES.items():
            if self._http.post("/api/show", json={"model": name}).is_error:
                folder = snapshot_download(MODEL, allow_patterns=["*.json", "*.safetensors", "*.txt"])
                with tempfile.TemporaryDirectory() as scratch:
                    shutil.copytree(folder, Path(scratch, "model"))  # it refuses the links of a cache
                    Path(scratch, "Modelfile").write_text(f'FROM ./model\nTEMPLATE """{template}"""\n')
                    subprocess.run(
                        [program("ollama"), "create", name],
                        cwd=scratch,
                        env=environment,
                        check=True,
                        capture_output=True,
                    )

    def arriving(self, schemas):
        """Each schema as the model's template gets it, or its `Failure`."""
        return [
            each for start in range(0, len(schemas), BATCH) for each in self._arriving(schemas[start : start + BATCH])
        ]

    def _arriving(self, schemas):
        tools = [{"type": "function", "function": {"name": "f", "parameters": schema}} for schema in schemas]
        request = {"model": "echo", "messages": [{"role": "user", "content": "Hi"}], "tools": tools, "stream": False}
        response = self._http.post("/api/chat", json=request | {"_debug_render_only": True})
        if response.is_error:
            return [self._arriving([schema])[0] for schema in schemas] if schemas[1:] else [Failure(response.text)]
        rendered = json.loads(response.json()["_debug_info"]["rendered_template"])
        return [tool["function"]["parameters"] for tool in rendered["Tools"]]


class Llama:
    def __init__(self, url):
        self.url, self._http = url, httpx2.Client(base_url=url, timeout=300)
        wait_until(lambda: self._http.get("/health").is_success)
        self._failure = cache(self._failure)

    def failure(self, schema):
        """Why the schema does not constrain the model; None if it does."""
        return self._failure(json.dumps(schema))

    def _failure(self, text):
        request = {"prompt": PROSE, "n_predict": 1, "temperature": 0}
        response = self._http.post("/completion", json=request | {"json_schema": json.loads(text)})
        if response.is_error:
            return response.json()["error"]["message"]
        # A grammar that the server cannot parse is only logged, and the story then goes on.
        return (
            None
            if response.json()["content"] != self._unconstrained(json.dumps(request))
            else "the grammar is not in force"
        )

    @cache  # noqa: B019
    def _unconstrained(self, request):
        return self._http.post("/completion", content=request).json()["content"]


@contextlib.contextmanager
def ollama():
    port = free_port()
    own = {
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_MODELS": str(HOME / "models"),
        "HOME": str(HOME),
    }
    with listening([program("ollama"), "serve"], port, env=os.environ | own) as url:
        yield Ollama(url, os.environ | own)


@contextlib.contextmanager
def llama():
    """It loads the model as Ollama has converted it."""
    if not (HOME / "models/manifests").exists():
        with ollama():
            pass
    weights = max((HOME / "models/blobs").iterdir(), key=lambda path: path.stat().st_size)
    command = [
        program("llama-server"),
        "-m",
        weights,
        "--host",
        "127.0.0.1",
        "--port",
        port := free_port(),
        "--offline",
        "-c",
        4096,
    ]
    with listening(command, port) as url:
        yield Llama(url)

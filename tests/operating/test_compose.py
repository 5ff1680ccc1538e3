"""The deployment's files. No test here builds the image or needs an engine."""

import json
import re
import subprocess
import tomllib

import pytest

from tests import needs
from tests.operating.compose import REQUIRED, compose_config, services
from tests.operating.facts import ROOT


@pytest.fixture(scope="module")
def every_service(tmp_path_factory):
    return services(tmp_path_factory.mktemp("compose"), REQUIRED, "--profile", "*")


def test_local_models_and_the_proxy_are_optional(every_service, tmp_path):
    always = set(services(tmp_path, REQUIRED))
    assert always == {"upgrade", "web", "worker", "beat", "postgres", "redis"}
    assert set(every_service) - always == {"models", "models-cpu", "proxy"}


def test_only_the_models_service_asks_for_a_gpu(every_service):
    asked = {
        name: each["deploy"]["resources"]["reservations"]["devices"]
        for name, each in every_service.items()
        if "deploy" in each
    }
    assert asked == {"models": [{"driver": "nvidia", "count": -1, "capabilities": ["gpu"]}]}
    assert every_service["models-cpu"]["command"] == every_service["models"]["command"]


@pytest.mark.parametrize("name", REQUIRED)
def test_no_secret_has_a_default(name, tmp_path):
    done = compose_config(tmp_path, REQUIRED | {name: ""})
    assert done.returncode and name in done.stderr


def test_each_service_is_checked_and_ours_wait_for_the_one_upgrade(every_service):
    for name, service in every_service.items():
        if name != "upgrade":
            assert service["healthcheck"]["test"] and service["restart"] == "unless-stopped"
            waits = service.get("depends_on", {}).get("upgrade", {}).get("condition")
            assert waits == ("service_completed_successfully" if "build" in service else None)


def test_only_the_proxy_faces_the_network_and_it_cannot_reach_the_database(every_service):
    public = {
        name
        for name, each in every_service.items()
        for port in each.get("ports", [])
        if port.get("host_ip") != "127.0.0.1"
    }
    assert public == {"proxy"}
    beside = {
        name
        for name, each in every_service.items()
        if each["networks"].keys() & every_service["proxy"]["networks"]
    }
    assert beside == {"proxy", "web"}


def test_any_setting_reaches_our_containers_and_no_other(tmp_path):
    described = services(tmp_path, REQUIRED | {"OPENAI_API_KEY": "key"}, "--profile", "*")
    told = {name for name, service in described.items() if "OPENAI_API_KEY" in service.get("environment", {})}
    assert told == {"upgrade", "web", "worker", "beat", "models", "models-cpu"}


def test_the_image_is_given_the_whole_package_and_does_not_run_as_root():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = build["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = {
        *wheel["packages"],
        wheel["hooks"]["custom"]["path"],
        build["project"]["readme"],
        "templates",
        "static",
    }
    given = set(re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE))
    assert given == needed | {"pyproject.toml", "constraints.txt", "LICENSE"}
    assert re.findall(r"^USER (\d+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE) == ["10001"]


@pytest.mark.parametrize("ending", ["", "/"])
def test_the_proxy_sends_the_whole_site_to_the_web_service(every_service, tmp_path, ending):
    address = {"NRITYAM_URL": REQUIRED["NRITYAM_URL"] + ending}
    proxy = services(tmp_path, REQUIRED | address, "--profile", "https")["proxy"]
    *shell, script = proxy["command"]
    # Its own command, but to print the configuration and not to run it. Compose prints each $ doubled.
    script = script.replace("$$", "$").replace("caddy run", f"{needs.program('caddy')} adapt")
    command = [*shell, script.replace("/etc/caddy/", "")]
    env = {"HOME": str(tmp_path), **proxy["environment"]}
    done = subprocess.run(command, env=env, cwd=ROOT, capture_output=True, text=True, check=True)
    ((route,),) = (server["routes"] for server in json.loads(done.stdout)["apps"]["http"]["servers"].values())
    assert route["match"] == [{"host": ["benchmark.example.org"]}]
    upstream = route["handle"][0]["routes"][0]["handle"][0]["dynamic_upstreams"]
    assert int(upstream["port"]) == every_service[upstream["name"]]["ports"][0]["target"]

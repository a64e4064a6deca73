"""The manifests and the Dockerfile, checked against schemas and against the code. No cluster is involved."""

import json
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

import jsonschema
import pytest
import yaml

from factwright import config
from factwright.cli import parse
from factwright.deploy import endpoint_config
from factwright_serving.app import build
from factwright_serving.endpoint.service import Service
from factwright_serving.models import models_file
from tests.support.helpers import ROOT
from tests.support.model_server import MODEL

KUSTOMIZE = shutil.which("kustomize") or shutil.which("kustomize", path=f"{sys.prefix}/tools/bin")
KUBERAY = ROOT.parent / "shared" / "reference" / "kuberay"
FOLDERS = sorted(x.parent.name for x in ROOT.glob("k8s/*/kustomization.yaml") if "kind: Kustomization" in x.read_text())
DOCKERFILE, PAGE = (ROOT / "Dockerfile").read_text(), (ROOT / "docs" / "kubernetes.md").read_text()
PINS = dict(re.findall(r"(?m)^(\S+)==(\S+)", (ROOT / "constraints.txt").read_text()))
IN_THE_IMAGE = "/opt/factwright/"

pytestmark = pytest.mark.skipif(
    not KUSTOMIZE, reason="no kustomize: put it on the PATH, or `micromamba create -p .venv/tools kustomize`"
)


@pytest.fixture(scope="module")
def built():
    """The objects of each folder."""
    texts = {x: subprocess.check_output([KUSTOMIZE, "build", ROOT / "k8s" / x], text=True) for x in FOLDERS}
    return {folder: list(yaml.safe_load_all(text)) for folder, text in texts.items()}


@pytest.fixture(scope="module")
def objects(built):
    return list({json.dumps(x): x for found in built.values() for x in found}.values())


def of(objects, kind):
    found = [x for x in objects if x["kind"] == kind]
    assert found, kind
    return found


def named(objects, kind, name):
    return next(x for x in of(objects, kind) if x["metadata"]["name"] == name)


def under(value, key):
    """Whatever has this key, at any depth."""
    if isinstance(value, dict) and key in value:
        yield value[key]
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from under(child, key)


def applications(objects):
    return {x["name"]: x for x in yaml.safe_load(of(objects, "RayService")[0]["spec"]["serveConfigV2"])["applications"]}


def settings_of(objects, monkeypatch, given=None):
    for name, value in named(objects, "ConfigMap", "factwright-settings")["data"].items():
        monkeypatch.setenv(name, value)
    return config.load_settings(given or {})


def test_kubernetes_own_schemas_accept_every_object_and_every_ray_pod(objects):
    import kubernetes_validate

    rays = [x for x in objects if x["apiVersion"] == "ray.io/v1"]
    pods = [{"apiVersion": "v1", "kind": "Pod", **template} for template in under(rays, "template")]
    version = ".".join(PINS["kubernetes-validate"].split(".")[:2])
    for one in [x for x in objects if x not in rays] + pods:
        kubernetes_validate.validate(one, version, strict=True)
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(pods[0] | {"spec": pods[0]["spec"] | {"volume": []}}, version, strict=True)
    assert {x["metadata"]["namespace"] for x in objects} == {"factwright"}


@pytest.mark.skipif(not KUBERAY.is_dir(), reason="no ../shared/reference/kuberay")
@pytest.mark.parametrize("kind", ["RayService", "RayJob"])
def test_kuberays_schemas_accept_its_objects(objects, kind):
    validator = jsonschema.Draft7Validator(json.loads((KUBERAY / f"{kind.lower()}_v1.json").read_text()))
    for one in of(objects, kind):
        validator.validate(one)
        assert not validator.is_valid(one | {"spec": one["spec"] | {"entrypont": ""}})


@pytest.mark.parametrize("folder", ["base", "paper", "replicas"])
def test_serve_can_build_the_applications_and_the_cluster_can_run_them(built, folder, monkeypatch):
    from ray.serve.schema import ServeDeploySchema

    spec, apps = of(built[folder], "RayService")[0]["spec"], applications(built[folder])
    ServeDeploySchema.model_validate(yaml.safe_load(spec["serveConfigV2"]))
    assert all(callable(pkgutil.resolve_name(app["import_path"])) for app in apps.values())

    settings = settings_of(built[folder], monkeypatch, apps["endpoint"]["args"])
    models = models_file.from_arguments(apps["models"]["args"]).models
    assert set(settings.language_models) <= {model.name for model in models}
    assert urlsplit(settings.api_base).path == f"{apps['models']['route_prefix']}/v1"
    mounts = list(under(spec["rayClusterConfig"]["headGroupSpec"], "mountPath"))
    assert {str(Path(x).parent) for x in (settings.serve.data, settings.serve.keys_file)} <= set(mounts)

    group = next(x for x in spec["rayClusterConfig"]["workerGroupSpecs"] if x["groupName"] == "gpu")
    gpus = int(next(under(group, "limits"))["nvidia.com/gpu"])
    assert max(model.gpus for model in models) <= gpus
    assert sum(model.gpus * model.replicas.min for model in models) <= gpus * group["minReplicas"]
    assert sum(model.gpus * model.replicas.max for model in models) <= gpus * group["maxReplicas"]


def test_the_paper_overlay_differs_from_the_base_by_the_papers_models(built):
    base, paper = applications(built["base"]), applications(built["paper"])
    assert models_file.from_arguments(paper["models"]["args"]) == models_file.load(
        ROOT / "examples" / "models" / "paper.yaml"
    )
    assert paper["endpoint"] == base["endpoint"]


def test_the_replicas_overlay_has_a_pod_with_keys_for_each_replica_and_no_volume_to_wait_for(built):
    base, apps = applications(built["base"]), applications(built["replicas"])
    assert apps["models"] == base["models"]
    spec, serve = of(built["replicas"], "RayService")[0]["spec"], apps["endpoint"]["args"]["serve"]
    (wanted,) = under(apps["endpoint"]["deployments"], "resources")
    group = next(x for x in spec["rayClusterConfig"]["workerGroupSpecs"] if "resources" in x["rayStartParams"])
    assert json.loads(*shlex.split(group["rayStartParams"]["resources"])) == wanted
    assert group["minReplicas"] >= serve["replicas"] > 1
    assert {str(Path(serve[x]).parent) for x in ("data", "keys_file")} <= set(under(group, "mountPath"))
    assert not list(under(spec, "persistentVolumeClaim"))
    (backend,) = {(x["name"], x["port"]["number"]) for x in under(built["ingress"], "service")}
    assert backend == (spec["serveService"]["metadata"]["name"], 8000)
    assert backend[0] not in [x["metadata"]["name"] for x in of(built["replicas"], "Service")]


def test_every_variable_is_a_setting_and_every_address_a_service(built, objects, monkeypatch):
    variables = set(re.findall(r"FACTWRIGHT_(\w+)", json.dumps(objects) + DOCKERFILE + PAGE))
    assert variables and {name.lower().replace("__", ".") for name in variables} <= config.names().keys()
    settings = settings_of(built["base"], monkeypatch)
    for address in map(urlsplit, (settings.api_base, settings.qdrant_url, settings.otlp_endpoint)):
        service = named(built["base"], "Service", address.hostname)["spec"]
        (port,) = (x["targetPort"] for x in service["ports"] if x["port"] == address.port)
        (pod,) = (x for x in under(built["base"], "template") if x.get("metadata") == {"labels": service["selector"]})
        assert port in [x["name"] for x in next(under(pod, "ports"))]


def test_every_command_parses_and_its_files_exist(built, objects):
    jobs = {x["metadata"]["name"]: shlex.split(x["spec"]["entrypoint"]) for x in of(objects, "RayJob")}
    documented = [shlex.split(line, comments=True) for line in re.findall(r" -- (factwright .*)", PAGE)]
    assert documented
    for program, *arguments in [*jobs.values(), *documented]:
        assert program == "factwright"
        parse(arguments)
        assert all((ROOT / x.removeprefix(IN_THE_IMAGE)).exists() for x in arguments if x.startswith(IN_THE_IMAGE))
    run, rescore = (parse(jobs[name][1:]) for name in ("benchmark", "rescore"))
    served = {model["name"] for model in applications(built["base"])["models"]["args"]["models"]}
    assert rescore.run == run.out and set(rescore.judge) <= {"local", *served}
    assert set(re.findall(r"-k k8s/(\w+)", PAGE)) == set(FOLDERS)


@pytest.mark.slow
def test_the_jobs_and_the_pages_commands_end_in_scored_runs(cli, server, objects, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FACTWRIGHT_MODEL", MODEL)
    monkeypatch.setenv("FACTWRIGHT_API_BASE", server.settings["api_base"])
    served = named(objects, "ConfigMap", "factwright-settings")["data"]["FACTWRIGHT_MODEL"]
    jobs = [named(objects, "RayJob", name)["spec"]["entrypoint"] for name in ("benchmark", "rescore")]
    for command in (*jobs, *re.findall(r" -- (factwright .*)", PAGE)):
        here = command.replace(IN_THE_IMAGE, f"{ROOT}/").replace("/data/", f"{tmp_path}/").replace(served, MODEL)
        assert "accuracy" in cli(*shlex.split(here)[1:]).out.lower()


def test_whatever_a_pod_needs_is_in_the_base_or_made_by_the_operators_page(built, objects):
    commands = PAGE.replace("\\\n", " ")
    secrets = dict(re.findall(r"create secret \w+ (\S+)(.*)", commands))
    assert {*under(objects, "secretName"), *(x["name"] for x in under(objects, "secretRef"))} == secrets.keys()
    for wanted in under(objects, "secretKeyRef"):
        assert f"={wanted['key']}=" in secrets[wanted["name"]]
    assert "=auth_token=" in secrets["factwright-ray"] and "=keys=" in secrets["factwright-keys"]
    assert set(under(objects, "claimName")) == {x["metadata"]["name"] for x in of(objects, "PersistentVolumeClaim")}
    for wanted in (*under(objects, "configMapRef"), *under(objects, "configMap")):
        assert named(built["base"], "ConfigMap", wanted["name"])


def test_every_ray_cluster_has_a_token_probes_and_the_tested_versions(objects):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    for cluster in (*under(objects, "rayClusterConfig"), *under(objects, "rayClusterSpec")):
        assert (cluster["rayVersion"], cluster["authOptions"]["mode"]) == (PINS["ray"], "token")
        for (container,) in under(cluster, "containers"):
            assert container.keys() >= {"readinessProbe", "livenessProbe", "resources"}
            assert container["image"].endswith(f"/factwright:{version}")
    server = re.search(r"qdrant/qdrant:v1\.(\d+)", json.dumps(objects))[1]
    assert abs(int(server) - int(PINS["qdrant-client"].split(".")[1])) <= 1


def test_the_ingress_publishes_the_endpoint_and_not_the_models(built, objects, tmp_path):
    rules = next(under(built["ingress"], "paths"))

    def public(path):
        return any(
            path == rule["path"] or (rule["pathType"] != "Exact" and path.startswith(rule["path"].rstrip("/") + "/"))
            for rule in rules
        )

    app = build(Service(endpoint_config(config.load_settings({"serve.data": tmp_path}))))
    paths = [*app.openapi()["paths"], app.openapi_url, "/", "/ui/runs"]
    assert [path for path in paths if not public(path)] == ["/metrics"]
    assert not public(f"{applications(built['base'])['models']['route_prefix']}/v1/chat/completions")
    assert not public("/-/routes")
    assert all("type" not in service["spec"] for service in of(objects, "Service"))


def test_the_image_gets_every_package_and_the_extra_that_it_names():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    admitted = re.findall(r"(?m)^!(.*)", (ROOT / ".dockerignore").read_text())
    packages = [x.partition("/")[0] for x in project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]]
    assert set(admitted) >= {*packages, "examples", project["project"]["readme"], "pyproject.toml", "constraints.txt"}
    assert all((ROOT / name).exists() for name in admitted)
    assert re.search(r"ARG EXTRA=(\w+)", DOCKERFILE)[1] in project["project"]["optional-dependencies"]
    assert f"WORKDIR {IN_THE_IMAGE.rstrip('/')}\n" in DOCKERFILE

"""From the command line to the RayJob and the submission."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from rayreconcile.cli import main
from rayreconcile.run.manifest import Options, prepare
from rayreconcile.run.terminal import START_MARK, RunError
from tests.support.dev import SAMPLES, sample
from tests.support.options import options as annotated
from tests.support.plan import plan

JOB, CLUSTER = str(SAMPLES / "rayjob.yaml"), str(SAMPLES / "raycluster.yaml")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def dry_run(capfd):
    def run(*options, command=("--", "python", "Train_Model.py")):
        try:
            status = main(["run", "--dry-run", *options, *command])
        except SystemExit as usage:
            status = usage.code
        return status, *capfd.readouterr()

    return run


def template(metadata=None, **spec):
    job = sample("rayjob.yaml")
    job = job | {"metadata": job["metadata"] | (metadata or {}), "spec": job["spec"] | spec}
    Path("template.yaml").write_text(json.dumps(job))
    return "template.yaml"


def shape(manifest):
    """For the head and each group: its replicas, image and limits."""
    spec = manifest["spec"]["rayClusterSpec"]
    groups = [spec["headGroupSpec"], *spec.get("workerGroupSpecs", ())]
    containers = [(each.get("replicas"), each["template"]["spec"]["containers"][0]) for each in groups]
    return [
        (count, ray["image"], *map(str, ray["resources"]["limits"].values())) for count, ray in containers
    ]


RAY = "rayproject/ray:2.61.0"
SHAPES = {
    "no option": ([], [(None, RAY, "1", "4Gi")]),
    "sizes without workers are the head's": (["--cpu=4", "--gpu=1"], [(None, f"{RAY}-gpu", "4", "4Gi", "1")]),
    "sizes with workers are theirs": (
        ["--workers", "3", "--memory", "8Gi", "--image", "mine:7"],
        [(None, "mine:7", "1", "4Gi"), (3, "mine:7", "1", "8Gi")],
    ),
    "a job as the template": (["-f", JOB], [(None, RAY, "1", "2Gi"), (1, RAY, "1", "1Gi")]),
    "options outrank it": (
        ["-f", JOB, "--workers=9", "--cpu=500m"],
        [(None, RAY, "1", "2Gi"), (9, RAY, "500m", "1Gi")],
    ),
    "a cluster as the template": (
        ["-f", CLUSTER, "--workers=0", "--cpu=2"],
        [(None, RAY, "2", "2Gi"), (0, RAY, "1", "1Gi")],
    ),
}


@pytest.mark.parametrize(("options", "expected"), SHAPES.values(), ids=SHAPES.keys())
def test_the_cluster_follows_the_options_and_passes_plan(dry_run, options, expected):
    status, out, _ = dry_run(*options)
    assert (status, shape(yaml.safe_load(out))) == (0, expected)
    Path("made.yaml").write_text(out)
    assert "0 errors, 0 warnings" in plan("-f", "made.yaml").lines[-1]


@pytest.mark.parametrize(
    ("options", "version", "token"),
    [
        ([], "2.61.0", True),
        (["--image=mirror/rayproject/ray-ml:2.46.0-py311"], "2.46.0", False),
        (["--image=my-array:2.3.1"], "2.61.0", True),
        (["--image=mine", "--ray-version=2.50.1"], "2.50.1", False),
    ],
)
def test_a_token_is_asked_for_wherever_ray_demands_one(dry_run, options, version, token):
    spec = yaml.safe_load(dry_run(*options)[1])["spec"]["rayClusterSpec"]
    assert (spec["rayVersion"], spec.get("authOptions")) == (version, {"mode": "token"} if token else None)


def test_the_job_is_named_queued_and_cleaned_up_and_holds_no_secret(dry_run):
    _, out, _ = dry_run("--queue=team", "-n", "lab", "--env", "KEY=hunter2")
    metadata, spec = (yaml.safe_load(out)[key] for key in ("metadata", "spec"))
    assert (metadata["name"][:-5], metadata["namespace"]) == ("train-model-", "lab")
    assert metadata["labels"]["kueue.x-k8s.io/queue-name"] == "team"
    assert (spec["shutdownAfterJobFinishes"], spec["preRunningDeadlineSeconds"]) == (True, 600)
    assert "jobId" not in spec
    assert "hunter2" not in out


def test_an_existing_cluster_takes_the_place_of_the_templates(dry_run):
    spec = yaml.safe_load(dry_run("--cluster=pond", "-f", template(activeDeadlineSeconds=9))[1])["spec"]
    assert spec == {
        "clusterSelector": {"ray.io/cluster": "pond"},
        "submissionMode": "InteractiveMode",
        "activeDeadlineSeconds": 9,
        "preRunningDeadlineSeconds": 600,
    }


def test_a_template_that_was_saved_from_a_cluster_is_made_new(dry_run):
    stored = {"uid": "1", "finalizers": ["a/b"], "labels": None, "annotations": {"rayreconcile/x": "y"}}
    _, out, err = dry_run("-f", template(stored, jobId="old", submissionMode="SidecarMode"), command=())
    made = yaml.safe_load(out)
    assert made["metadata"].keys() == {"name", "labels", "annotations"}
    assert "rayreconcile/x" not in made["metadata"]["annotations"]
    assert (made["metadata"]["name"][:-5], made["spec"].get("jobId")) == ("squares-", None)
    assert "jobId of the template is not used" in err


def options_of(out):
    annotations = yaml.safe_load(out)["metadata"]["annotations"]
    return {key.removeprefix("policy.rayreconcile/"): value for key, value in annotations.items()}


def test_the_templates_options_outrank_the_usual_ones(dry_run):
    _, out, _ = dry_run("-f", template(annotated(keep_log_lines="0", protect_head="true")))
    assert options_of(out) == {"keep-finished-for": "7d", "keep-log-lines": "0", "protect-head": "true"}


def test_what_has_no_meaning_for_this_job_is_left_out_and_named(dry_run):
    cluster = sample("raycluster-idle.yaml")
    cluster["spec"]["idleTerminationOptions"] = {"timeoutSeconds": 60}
    Path("idle.yaml").write_text(json.dumps(cluster))
    _, out, err = dry_run("-f", "idle.yaml")
    assert options_of(out).keys() == {"keep-finished-for", "keep-log-lines"}
    assert all(f"{each} of the template is not used" in err for each in ("max-age", "idleTerminationOptions"))
    _, out, err = dry_run("--cluster=pond", "-f", template(annotated(protect_head="true")))
    assert (options_of(out), "protect-head of the template" in err) == ({"keep-finished-for": "7d"}, True)


def test_what_depends_on_the_operators_flags_is_left_to_it(dry_run):
    cluster = sample("rayjob.yaml")["spec"]["rayClusterSpec"]
    cluster |= {"tlsOptions": {"enabled": True}, "gcsFaultToleranceOptions": {"backend": "rocksdb"}}
    reference = {"valueFrom": {"nodeRef": {"fieldPath": "metadata.labels['zone']"}}}
    cluster["workerGroupSpecs"][0]["labelRefs"] = [reference]
    status, _, err = dry_run("-f", template(rayClusterSpec=cluster))
    assert status == 0, err


REFUSED_TEMPLATES = {
    "a bad option": ({"metadata": annotated(keep_finished_for="7")}, "must be a time"),
    "two installers": ({"runtimeEnvYAML": "uv: [a]"}, "cannot be used with uv"),
    "a local package": ({"runtimeEnvYAML": "pip: [./lib]"}, "./lib is a path on this machine"),
    "retries": ({"backoffLimit": 2}, "Remove backoffLimit"),
    "MultiKueue": ({"managedBy": "kueue.x-k8s.io/multikueue"}, "run on another Kubernetes cluster"),
    "a typo": ({"entrypont": "x"}, "did you mean entrypoint"),
    "a wrong type": ({"rayClusterSpec": []}, "template.yaml: spec.rayClusterSpec"),
    "an invalid job": ({"runtimeEnvYAML": "- a"}, "runtimeEnvYAML must be a mapping"),
    "variables as a list": ({"runtimeEnvYAML": "env_vars: [a]"}, "env_vars in the template's"),
    "another namespace": ({"metadata": {"namespace": "other"}}, "namespace is other, but -n says lab"),
}


@pytest.mark.parametrize(("spec", "message"), REFUSED_TEMPLATES.values(), ids=REFUSED_TEMPLATES.keys())
def test_a_template_that_cannot_work_is_refused(dry_run, spec, message):
    status, out, err = dry_run("-n=lab", "--env=A=b", "--pip=rich", "-f", template(**spec))
    assert (status, out) == (125, "")
    assert message in err


REFUSED_OPTIONS = {
    "--cluster=pond --workers=0 --queue=a": (125, "--workers, --queue cannot be used with the existing"),
    f"--cluster=pond -f {CLUSTER}": (125, "describes a new one"),
    f"-f {SAMPLES / 'rayservice.yaml'}": (125, "RayJob or RayCluster, and holds 'ConfigMap', 'RayService'"),
    "-f missing.yaml": (125, "missing.yaml: cannot be read"),
    "--pip=requirements.txt": (125, "cannot read requirements.txt: No such file"),
    "--pip numpy pandas": (2, "pandas stands before --"),
    "--pip=.": (125, ". is a path on this machine"),
    "--pip=pyproject.toml": (125, "is a path on this machine"),
    "--name=9lives": (125, "start with a letter"),
    "--name=../secrets": (2, "is not a name"),
    "--memory=8": (2, "at least 100Mi, such as 8Gi"),
    "--memory=8GB": (2, "such as 8Gi"),
    "--workers=-1": (2, "not a whole number"),
    "--env=NOT_SET_HERE": (2, "neither NAME=VALUE nor"),
    "--env=A=caf\udce9": (2, "not UTF-8"),
}


@pytest.mark.parametrize(("options", "expected"), REFUSED_OPTIONS.items(), ids=map(ascii, REFUSED_OPTIONS))
def test_options_that_cannot_work_are_refused(dry_run, options, expected):
    status, out, err = dry_run(*options.split())
    assert (status, out) == (expected[0], "")
    assert expected[1] in err


def test_a_command_is_required(dry_run):
    assert dry_run(command=["--"])[0] == 2
    assert "nothing to run" in dry_run("-f", CLUSTER, command=())[2]


def test_a_command_in_quotes_is_refused(dry_run):
    status, _, err = dry_run(command=["--", "python main.py"])
    assert (status, "sh -c" in err) == (2, True)
    Path("my script.sh").touch()
    assert dry_run(command=["--", "./my script.sh"])[0] == 0


def test_files_that_the_command_names_and_the_upload_lacks_are_pointed_out(dry_run, tmp_path):
    for name in ("main.py", "data.csv", "own.cfg"):
        Path(name).touch()
    Path(".gitignore").write_text("*.csv")
    lacking = ["data.csv", "mian.py", str(tmp_path / "own.cfg")]
    fine = [sys.executable, "./main.py", "own.cfg", "out.csv", "/in/image.py", "--to=x.py", "x" * 5000]
    _, _, err = dry_run(command=["--", *fine, *lacking])
    assert [line.split()[1] for line in err.splitlines() if "in the upload" in line] == lacking


def test_arguments_reach_the_program_through_rays_shell_unchanged():
    arguments = ["a b;c", "", "$HOME `id` $(id)", 'it\'s "so"', "*", "two\nlines", "--", "-n", "é\\", "#"]
    command = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))", *arguments]
    entrypoint = prepare(Options(command=command), seed=1).submission["entrypoint"]
    mark, shown = subprocess.check_output(entrypoint, shell=True, text=True).splitlines()
    assert (mark, json.loads(shown)) == (START_MARK, arguments)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_packages_and_variables_join_the_templates(encoding):
    lines = "# pinned\r\nnumpy==2 \\\r\n --hash=sha256:1  # why\r\n\r\npkg @ https://example.com/p.zip#egg=p"
    Path("requirements.txt").write_bytes(lines.encode(encoding))
    own = "{pip: [rich], env_vars: {A: old, B: kept}, working_dir: ./src}"
    file = template(runtimeEnvYAML=own, entrypointNumGpus=1, entrypoint="a && b")
    launch = prepare(Options(filename=file, pip=["requirements.txt", "torch>=2,<3"], env={"A": "$B"}), seed=1)
    packages = ["rich", "numpy==2   --hash=sha256:1", "pkg @ https://example.com/p.zip#egg=p", "torch>=2,<3"]
    environment = {"pip": {"packages": packages}, "env_vars": {"A": "$B", "B": "kept"}}
    assert launch.submission["runtime_env"] == environment
    assert launch.submission["entrypoint"].endswith("; a && b")
    assert launch.submission["entrypoint_num_gpus"] == 1
    assert ["working_dir" in launch.notes[0], "$NAME in the value of A" in launch.notes[1]] == [True, True]


def packages(*given):
    return prepare(Options(command=["true"], pip=given), seed=1).submission["runtime_env"].get("pip")


def test_requirements_files_may_include_each_other():
    Path("needs").mkdir()
    remote = [
        *("-r ${RAY_RUNTIME_ENV_CREATE_WORKING_DIR}/x.txt", "-c https://example.com/c.txt", "/image/a.whl"),
        *("-e git+https://example.com/a.git#egg=a", "--extra-index-url https://example.com", "a.b[c]>=1"),
    ]
    Path("needs/DEV.TXT").write_text("\n".join(["-r base.in", *remote]))
    Path("needs/base.in").write_text("numpy\n--requirement=../needs/DEV.TXT")
    assert packages("needs/DEV.TXT") == {"packages": ["numpy", *remote]}


@pytest.mark.parametrize(
    "line", ["-e .", "-c pins.txt", "--find-links=wheels", "libs/a", "a-1.whl", ".[gpu]"]
)
def test_a_requirement_that_only_this_machine_has_is_refused(line):
    Path("requirements.txt").write_text(f"numpy\n{line}")
    with pytest.raises(RunError, match=r"requirements.txt: .* is a path on this machine"):
        packages("requirements.txt")

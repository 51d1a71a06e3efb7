import json

import pytest

from rayreconcile.manifests import load_yaml
from rayreconcile.plan.redaction import redacted
from rayreconcile.reconcile import annotations as keys
from tests.support.clusters import pond_manifest, template
from tests.support.jobs import tally_manifest
from tests.support.plan import plan
from tests.support.services import greeter_manifest

HIDDEN = {
    "run --redis-password=hunter2 --block": "run --redis-password=REDACTED --block",
    "run --api-key hunter2 --fast": "run --api-key REDACTED --fast",
    "HF_TOKEN='hunter 2' run": "HF_TOKEN='REDACTED' run",
    "env_vars:\n  HF_TOKEN: hunter2\n  A: b": "env_vars:\n  HF_TOKEN: REDACTED\n  A: b",
    "{AWS_SECRET_ACCESS_KEY: hun/ter+2, A: b}": "{AWS_SECRET_ACCESS_KEY: REDACTED, A: b}",
    '{"password":"hun\\"ter2","a":"b"}': '{"password":"REDACTED","a":"b"}',
    "a:\n  token: |\n    hun\n\n      ter2\n\n  b: c\n": "a:\n  token: REDACTED\n\n  b: c\n",
    "- 'api_key': &k >- # mine\r\n   hunter2\r\n  b: c": "- 'api_key': &k REDACTED\r\n  b: c",
    "cat <<END\nprivate-key: |2\n  hunter2\nEND": "cat <<END\nprivate-key: REDACTED\nEND",
    "redis://:hun@ter2@redis:6379": "redis://:REDACTED@redis:6379",
}
SHOWN = [
    "--redis-password=$REDIS_PASSWORD",
    'HF_TOKEN="${HF_TOKEN}"',
    "max_tokens: 10",
    "RAY_AUTH_MODE=token",
    "secret:\n  name: a",
    "use_token: true",
    "token: |\nb: c",
    "script: |\n  run",
    "run --use-token --fast",
    "http://host:80/a@b",
]


@pytest.mark.parametrize(("text", "expected"), [*HIDDEN.items(), *zip(SHOWN, SHOWN, strict=True)])
def test_text(text, expected):
    assert redacted(text) == expected


SPELLINGS = {
    "a literal block": "|\n    hunter2\n    hunter2",
    "a folded block": ">-\n    hunter2",
    "on the next line": "\n    hunter2",
    "several words": "my hunter2",
    "several lines": "my\n    hunter2",
    "several quoted lines": '"my\n    hunter2"',
    "a doubled quote": "'my''hunter2'",
    "a tag": "!!str hunter2",
    "an anchor": "&mine hunter2",
}


@pytest.mark.parametrize("field", ["runtimeEnvYAML", "serveConfigV2"])
@pytest.mark.parametrize("spelling", SPELLINGS.values(), ids=list(SPELLINGS))
def test_embedded_yaml_loses_the_secret_and_nothing_else(spelling, field):
    text = redacted(f"env_vars:\n  HF_TOKEN: {spelling}\n  A: 'no'\n", field)
    assert load_yaml(text) == {"env_vars": {"HF_TOKEN": "REDACTED", "A": "no"}}


def ray(**container):
    return {"template": template(**container)}


TOLERANT = {"redisAddress": "redis://me:hunter2@redis", "redisPassword": {"value": "hunter2"}}
HOLDERS = {
    "a variable": pond_manifest(head=ray(env=[{"name": "RAY_AUTH_TOKEN", "value": "hunter2"}])),
    "a variable of the wrong type": pond_manifest(head=ray(env=[{"name": "TOKEN", "value": ["hunter2"]}])),
    "arguments": pond_manifest(head=ray(command=["login", "--password", "hunter2"])),
    "a start parameter": pond_manifest(head={"rayStartParams": {"redis-password": "hunter2"}}),
    "Redis options": pond_manifest(gcsFaultToleranceOptions=TOLERANT),
    "a runtime environment": tally_manifest(runtimeEnvYAML="env_vars: {HF_TOKEN: hunter2}"),
    "a block in one": tally_manifest(runtimeEnvYAML="env_vars:\n  HF_TOKEN: |\n    hunter2\n"),
    "a next line in one": tally_manifest(runtimeEnvYAML="env_vars:\n  HF_TOKEN:\n    hunter2\n"),
    "a Serve config": greeter_manifest(serveConfigV2="applications: [{args: {api_key: hunter2}}]"),
    "the last apply": tally_manifest(
        metadata={"annotations": {keys.LAST_APPLIED: json.dumps({"a": "hunter2"})}}
    ),
    "a Secret": {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": "pond"},
        "stringData": {"a": "hunter2"},
    },
}


@pytest.mark.parametrize("flags", [[], ["-oyaml"]], ids=["text", "objects"])
@pytest.mark.parametrize("manifest", HOLDERS.values(), ids=list(HOLDERS))
def test_no_output_holds_a_secret(manifest, flags):
    run = plan(manifest, pond_manifest(metadata={"name": "other"}), *flags)
    assert "other-head-svc" in run.out or "must be a string" in run.err
    assert "hunter2" not in run.out + run.err


def test_no_token_is_shown_for_the_operators_own_secret():
    objects = plan(pond_manifest(authOptions={"mode": "token"}), "-oyaml").objects
    (secret,) = (each for each in objects if each["kind"] == "Secret")
    assert (secret["stringData"], "data" in secret) == ({"auth_token": "REDACTED"}, False)


def test_a_variable_from_the_operators_configuration_is_hidden(tmp_path):
    variables = [{"name": "HF_TOKEN", "value": "hunter2"}]
    config = {
        "apiVersion": "config.ray.io/v1alpha1",
        "kind": "Configuration",
        "defaultContainerEnvs": variables,
    }
    (tmp_path / "config").write_text(json.dumps(config))
    run = plan(pond_manifest(), "--config", tmp_path / "config", "-oyaml")
    assert "HF_TOKEN" in run.out
    assert "hunter2" not in run.out

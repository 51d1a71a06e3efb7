import pytest

from rayreconcile.reconcile.cluster.validation import validate_cluster
from rayreconcile.reconcile.settings import FeatureGates, Settings
from tests.support.clusters import after, created, decide, group, pond, template

GATES = FeatureGates(
    ray_cluster_mtls=True,
    ray_cluster_network_policy=True,
    gcs_fault_tolerance_embedded_storage=True,
    ray_cluster_history_server=True,
    gcs_fault_tolerance_active_passive_head=True,
)
ALL_ON = Settings(gates=GATES, cert_manager=True)
SCALED = {"enableInTreeAutoscaling": True}
V2 = SCALED | {"autoscalerOptions": {"version": "v2"}}
ROCKSDB = {"backend": "rocksdb"}
STANDBY = {"activePassiveHeadOptions": {"enabled": True}}
TLS = {"tlsOptions": {"enabled": True}}


def variables(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


def sets(**values):
    return {"template": template(env=variables(**values))}


def collecting(**values):
    return {"historyServerOptions": {"collectorOptions": {"image": "c", "env": variables(**values)}}}


def mounting(name, path):
    return {"template": template(volumeMounts=[{"name": name, "mountPath": path}])}


def on_rocksdb(head=None, **storage):
    return pond(head=head, gcsFaultToleranceOptions=ROCKSDB | {"storage": storage})


def on_azure(mode, **values):
    return pond(**collecting(STORAGE_BACKEND="azureblob", AZURE_STORAGE_AUTH_MODE=mode, **values))


def with_containers(count):
    return pond(group(template={"spec": {"containers": [{"name": f"c{n}"} for n in range(count)]}}))


def asking_for(cpu):
    return pond(group(template=template(resources={"limits": {"cpu": cpu}})))


def with_note(text, pods):
    return pond(group(replicas=pods, maxReplicas=pods, template={"metadata": {"annotations": {"": text}}}))


OF_JOB = {"labels": {"ray.io/originated-from-crd": "RayJob"}}
K8S_TOKEN = {"mode": "token", "enableK8sTokenAuth": True}
NEW = {"rayVersion": "2.56.0"}
RULES = {"ingressRules": [{}]}, {"egressRules": [{}]}
FAULTS = [
    ("metadata.name has 54", pond(metadata={"name": "a" * 54})),
    ("metadata.name must", pond(metadata={"name": "1.pond"})),
    ("headGroupSpec.template.spec.containers", pond(head={"template": {}})),
    ("[small].template.spec.containers", pond(group(template={"spec": {"containers": []}}))),
    ("[small].resources and", pond(group(resources={"CPU": "1"}, rayStartParams={"memory": "1"}))),
    ("rayStartParams.labels", pond(group(rayStartParams={"labels": ""}))),
    ("a=$(x)", pond(group(labels={"a": "$(x)"}))),
    ("/a=b", pond(group(labels={"/a": "b"}))),
    ("[small].minReplicas (5)", pond(group(minReplicas=5))),
    ("[small].minReplicas is -1", pond(group(minReplicas=-1))),
    ("[small].numOfHosts is -1", pond(group(numOfHosts=-1))),
    ("limit is 10000", pond(group(replicas=0, numOfHosts=2**31 - 1))),
    ("limit is 50000", pond(group(replicas=2 * 10**9, maxReplicas=2 * 10**9))),
    ("[small].groupName", pond(group(), group())),
    ("[headgroup].groupName", pond(group("headgroup"))),
    ("[small].suspend", pond(group(suspend=True), **SCALED)),
    ("idleTimeoutSeconds needs", pond(group(idleTimeoutSeconds=0), **SCALED)),
    ("idleTimeoutSeconds cannot", pond(group(idleTimeoutSeconds=-1), **V2)),
    ("priority needs", pond(group(priority=1), **V2)),
    ("needs enableInTreeAutoscaling", pond(head=sets(RAY_enable_autoscaler_v2="1"))),
    ("with autoscalerOptions.version", pond(head=sets(RAY_enable_autoscaler_v2="0"), **V2)),
    ("restartPolicy of small", pond(group(template=template({"restartPolicy": "Always"})), **V2)),
    ("Options.idleTimeoutSeconds", pond(autoscalerOptions={"idleTimeoutSeconds": -1})),
    ("Options.env sets", pond(autoscalerOptions={"env": variables(KUBERAY_GEN_AUTOSCALER_START_CMD="")})),
    ("without fault tolerance", pond(head=sets(RAY_REDIS_ADDRESS="r"))),
    ("Redis user name", pond(head=sets(REDIS_USERNAME="u"))),
    ("sets REDIS_PASSWORD", pond(head=sets(REDIS_PASSWORD="p"), gcsFaultToleranceOptions={})),
    ("redis-password", pond(head={"rayStartParams": {"redis-password": "p"}}, gcsFaultToleranceOptions={})),
    (
        "ft-enabled",
        pond(metadata={"annotations": {"ray.io/ft-enabled": "true"}}, gcsFaultToleranceOptions={}),
    ),
    ("rocksdb backend only", pond(gcsFaultToleranceOptions={"storage": {}})),
    ("redisAddress", pond(gcsFaultToleranceOptions=ROCKSDB | {"redisAddress": "r"})),
    ("claimName", pond(gcsFaultToleranceOptions=ROCKSDB | {"storage": {"claimName": "c", "size": "1Gi"}})),
    ("sets RAY_gcs_storage", pond(head=sets(RAY_gcs_storage="x"), gcsFaultToleranceOptions=ROCKSDB)),
    ("2.52.0", pond(authOptions={"mode": "token"}, rayVersion=None)),
    ("2.55.0", pond(authOptions={"mode": "token", "enableK8sTokenAuth": True})),
    ("STORAGE_BACKEND", pond(**collecting())),
    ("lacks S3_REGION", pond(**collecting(STORAGE_BACKEND="s3"))),
    ("STRING", pond(**collecting(STORAGE_BACKEND="azureblob"))),
    ("sets RAY_ROLE", pond(**collecting(STORAGE_BACKEND="other", RAY_ROLE="x"))),
    ("leaves egress open", pond(networkPolicy={"mode": "DenyAllIngress", "head": {"egressRules": [{}]}})),
    ("names large", pond(networkPolicy={"workerGroups": [{"groupName": "large"}]})),
    ("DNS label", pond(group("a.b"), networkPolicy={})),
    ("sets RAY_USE_TLS", pond(head=sets(RAY_USE_TLS="1"), **TLS)),
    (
        "upgradeStrategy",
        pond(upgradeStrategy={"type": "None"}, metadata={"labels": {"ray.io/originated-from-crd": "RayJob"}}),
    ),
    ("a b=c", pond(group(labels={"a b": "c"}))),
    ("A_/b=c", pond(group(labels={"A_/b": "c"}))),
    ("[small].priority", pond(group(priority=1), **SCALED, **NEW)),
    ("[small].idleTimeoutSeconds", pond(group(idleTimeoutSeconds=1), autoscalerOptions={"version": "v1"})),
    (
        "idleTimeoutSeconds needs auto",
        pond(group(idleTimeoutSeconds=1), head=sets(RAY_enable_autoscaler_v2="0")),
    ),
    ("sets a Redis user", pond(head={"rayStartParams": {"redis-username": "u"}})),
    ("excludes size, storageClassName", on_rocksdb(claimName="c", storageClassName="")),
    ("and accessModes", on_rocksdb(claimName="c", accessModes=["ReadWriteOnce"])),
    ("the volume name", on_rocksdb({"template": template({"volumes": [{"name": "gcs-storage"}]})})),
    ("name gcs-storage", on_rocksdb(mounting("gcs-storage", "/mine"))),
    ("path /data/gcs", on_rocksdb(mounting("mine", "/data/gcs"))),
    ("needs mode token", pond(authOptions={"enableK8sTokenAuth": True}, **NEW)),
    ("with secretName", pond(authOptions=K8S_TOKEN | {"secretName": "s"}, **NEW)),
    ("collectorOptions is missing", pond(historyServerOptions={})),
    ("HeadOptions is for the redis backend", pond(gcsFaultToleranceOptions=ROCKSDB | STANDBY)),
    (
        "small already has",
        pond(group(template=template(name="ray-history-collector")), **collecting(STORAGE_BACKEND="other")),
    ),
    ("lacks GCS_BUCKET", pond(**collecting(STORAGE_BACKEND="gcs", GCS_BUCKET=""))),
    ("lacks AZURE_STORAGE_ACCOUNT_URL", on_azure("default", AZURE_STORAGE_CONNECTION_STRING="s")),
    ("leaves ingress open", pond(networkPolicy={"mode": "DenyAllEgress", "worker": RULES[0]})),
    ("mounts ray-tls", pond(head=mounting("ray-tls", "/mine"), **TLS)),
    ("autoscalerOptions sets", pond(autoscalerOptions={"env": variables(RAY_TLS_CA_CERT="c")}, **TLS)),
    ("has 1001 groups", pond(*(group(f"g{n}", replicas=0) for n in range(1001)))),
    ("has 101 containers", with_containers(101)),
    ("groupName has 254", pond(group("a" * 254, minReplicas=5))),
    ("secretName has 254", pond(authOptions={"secretName": "a" * 254})),
    ("headService.metadata.name has 254", pond(head={"headService": {"metadata": {"name": "a" * 254}}})),
    ("is -1, not from 0", asking_for(-1)),
    (f"is {2**63}, not from 0", asking_for(str(2**63))),
    ("adds up to 268468224 bytes", with_note("a" * (2**13 - 99), 2**15)),
    ("the metadata of 32768 pods", with_note("é" * 2**11, 2**15)),
    ("add up to 50001 pods", with_note("a" * 2**13, 50_001)),
    (
        "the metadata of 40000 pods",
        pond(group(replicas=40_000, maxReplicas=40_000, template={"metadata": {"finalizers": ["a"] * 70}})),
    ),
    ("2 groups that each repeat", pond(group(), group("b"), rayVersion="a" * 2**21)),
    (
        "bytes of the cluster's options",
        pond(group(), group("b"), networkPolicy={"worker": {"ingressRules": [{"a": "a" * 2**21}]}}),
    ),
]


@pytest.mark.parametrize(("words", "cluster"), FAULTS, ids=[words for words, _ in FAULTS])
def test_each_fault_is_named_in_the_status_and_nothing_is_made(words, cluster):
    [fault] = validate_cluster(cluster, ALL_ON).faults
    assert words in fault
    actions = decide(cluster, settings=ALL_ON)
    assert (after(cluster, actions).status.reason, created(actions, "Pod")) == (fault, [])


FROM_SECRET = [{"name": "GCS_BUCKET", "valueFrom": {"secretKeyRef": {"name": "s", "key": "k"}}}]
VALID = {
    "the longest name": pond(metadata={"name": "a" * 53}),
    "labels with a prefix, or without a value": pond(group(labels={"example.com/a": "b", "c": ""})),
    "resources without start parameters": pond(group(resources={"CPU": "1"})),
    "equal bounds": pond(group(minReplicas=4)),
    "an idle timeout of 0": pond(
        group(idleTimeoutSeconds=0), autoscalerOptions={"version": "v2", "idleTimeoutSeconds": 0}, **SCALED
    ),
    "v2 by its variable": pond(
        group(idleTimeoutSeconds=5), head=sets(RAY_enable_autoscaler_v2="true"), **SCALED
    ),
    "a priority under v2": pond(group(priority=1), **V2, **NEW),
    "v2 switched off without autoscaling": pond(head=sets(RAY_enable_autoscaler_v2="0")),
    "the autoscaler's own variables": pond(autoscalerOptions={"env": variables(A="b")}),
    "an empty strategy in a job's cluster": pond(upgradeStrategy={}, metadata=OF_JOB),
    "a Redis address beside the annotation": pond(
        head=sets(RAY_REDIS_ADDRESS="r"), metadata={"annotations": {"ray.io/ft-enabled": "true"}}
    ),
    "a claim of the user's": on_rocksdb(claimName="c"),
    "a claim of ours with its size": on_rocksdb(size="2Gi"),
    "other volumes beside RocksDB": on_rocksdb(
        {"template": template({"volumes": [{"name": "a"}]}, volumeMounts=[{"name": "a", "mountPath": "/a"}])}
    ),
    "Kubernetes tokens": pond(authOptions=K8S_TOKEN, **NEW),
    "a token in a named Secret": pond(authOptions={"mode": "token", "secretName": "a" * 253}),
    "a bucket named by a Secret": pond(
        historyServerOptions={
            "collectorOptions": {"image": "c", "env": variables(STORAGE_BACKEND="gcs") + FROM_SECRET}
        }
    ),
    "Azure by workload identity": on_azure("workload_identity", AZURE_STORAGE_ACCOUNT_URL="u"),
    "Azure by either variable": on_azure("other", AZURE_STORAGE_CONNECTION_STRING="s"),
    "rules for the closed ingress": pond(networkPolicy={"mode": "DenyAllIngress", "head": RULES[0]}),
    "rules for the closed egress": pond(networkPolicy={"mode": "DenyAllEgress", "head": RULES[1]}),
    "TLS variables while TLS is off": pond(head=sets(RAY_USE_TLS="1"), tlsOptions={"enabled": False}),
    "the most groups": pond(*(group(f"g{n}", replicas=0) for n in range(1000))),
    "the most workers": pond(group(replicas=50_000, maxReplicas=50_000)),
    "the most hosts": pond(group(numOfHosts=10_000)),
    "the most containers": with_containers(100),
    "the most metadata": with_note("a" * (2**13 - 100), 2**15),
    "a limit of 0": asking_for(0),
    "the largest limit": asking_for(str(2**63 - 1)),
    "start parameters without resources": pond(group(rayStartParams={"num-cpus": "1"})),
    "a collector without an image": pond(
        historyServerOptions={"collectorOptions": {"env": variables(STORAGE_BACKEND="other")}}
    ),
    "a standby head with Redis": pond(gcsFaultToleranceOptions=STANDBY),
    "one that is off, with RocksDB": pond(
        gcsFaultToleranceOptions=ROCKSDB | {"activePassiveHeadOptions": {}}
    ),
    "restarts under a newer v2": pond(
        group(template=template({"restartPolicy": "Always"})), rayVersion="2.56.0", **V2
    ),
    "restarts under the v1 autoscaler": pond(
        group(template=template({"restartPolicy": "Always"})), autoscalerOptions={"version": "v1"}, **SCALED
    ),
    "large rules that only the head has": pond(
        group(), group("b"), networkPolicy={"head": {"ingressRules": [{"a": "a" * 2**21}]}}
    ),
}


@pytest.mark.parametrize("cluster", VALID.values(), ids=VALID)
def test_a_valid_spec(cluster):
    assert validate_cluster(cluster, ALL_ON) is None


def test_ten_faults_are_shown_and_the_rest_counted():
    def message(faults):
        return validate_cluster(pond(group(labels={f"/{n}": "" for n in range(faults)}))).message

    assert (message(10).count("labels has"), "more" in message(10)) == (10, False)
    assert (message(12).count("labels has"), message(12).endswith("and 2 more")) == (10, True)


def test_a_long_value_is_not_quoted_whole():
    assert len(validate_cluster(pond(group(labels={"a": "b" * 10_000}))).message) < 500


GATED = {
    "GCSFaultToleranceEmbeddedStorage": pond(gcsFaultToleranceOptions=ROCKSDB),
    "GCSFaultToleranceActivePassiveHead": pond(gcsFaultToleranceOptions=STANDBY),
    "RayClusterHistoryServer": pond(**collecting(STORAGE_BACKEND="gcs", GCS_BUCKET="b")),
    "RayClusterNetworkPolicy": pond(networkPolicy={}),
    "RayClusterMTLS": pond(**TLS),
    "cert-manager": pond(**TLS),
    "RayJobDeletionPolicy": pond(group(suspend=True)),
}


@pytest.mark.parametrize(("needed", "cluster"), GATED.items(), ids=GATED)
def test_gated_features_name_what_they_need(needed, cluster):
    assert validate_cluster(cluster, ALL_ON) is None
    all_off = Settings(gates=FeatureGates(ray_job_deletion_policy=False))
    assert needed in validate_cluster(cluster, all_off).message


def test_all_faults_are_reported_under_the_reason_of_the_first():
    problem = validate_cluster(pond(group(minReplicas=5), metadata={"name": "Pond"}))
    assert (problem.reason, len(problem.faults)) == ("InvalidRayClusterMetadata", 2)


def test_only_a_suspended_group_needs_the_gate():
    assert validate_cluster(pond(), Settings(gates=FeatureGates(ray_job_deletion_policy=False))) is None

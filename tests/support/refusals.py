"""Manifests with the errors that `plan` finds in each, and in which the API server agrees."""

from tests.support.clusters import group, pond_manifest, template
from tests.support.jobs import tally_manifest
from tests.support.services import greeter_manifest

HEAD = "spec.headGroupSpec"
RAY = f"{HEAD}.template.spec.containers[0]"
GROUP = "spec.workerGroupSpecs[0]"
RULE = "spec.deletionStrategy.deletionRules[0].condition"


def ray(**container):
    return pond_manifest(head={"template": template(**container)})


def cpu(amount):
    return ray(resources={"limits": {"cpu": amount}})


def strategy(**fields):
    return tally_manifest(shutdownAfterJobFinishes=None, deletionStrategy=fields)


def rule(**condition):
    return [{"policy": "DeleteSelf", "condition": condition}]


def older(manifest):
    return manifest | {"apiVersion": "ray.io/v1alpha1"}


def standby(**options):
    return pond_manifest(gcsFaultToleranceOptions={"activePassiveHeadOptions": options})


def routed(**gateway):
    steps = {"stepSizePercent": 50, "intervalSeconds": 1, **gateway}
    upgrade = {"type": "NewClusterWithIncrementalUpgrade", "clusterUpgradeOptions": steps}
    return greeter_manifest(cluster={"enableInTreeAutoscaling": True}, upgradeStrategy=upgrade)


STANDBY = "spec.gcsFaultToleranceOptions.activePassiveHeadOptions"
STEPS = "spec.upgradeStrategy.clusterUpgradeOptions"
KEEP = {"policy": "DeleteNone"}
TWO_PORTS = [{"containerPort": 80}, {"containerPort": 80, "protocol": "TCP"}]
STORED = {"uid": "u", "generation": 4, "creationTimestamp": "2030-01-01T00:00:00Z"}

CASES = {
    "a cluster": (pond_manifest(),),
    "a job": (tally_manifest(),),
    "a service": (greeter_manifest(),),
    "empty keys": (pond_manifest(head={"template": template(env=None), "rayStartParams": {"port": None}}),),
    "an empty key that has a default": (pond_manifest(group() | {"maxReplicas": None}),),
    "an object that was saved": (pond_manifest(metadata=STORED) | {"status": {"state": "ready"}},),
    "a generated name": (pond_manifest() | {"metadata": {"generateName": "pond-"}},),
    "one port under two protocols": (ray(ports=[TWO_PORTS[0], {"containerPort": 80, "protocol": "UDP"}]),),
    "the older version": (older(pond_manifest(group(rayStartParams={}), head={"rayStartParams": {}})),),
    "a lease that its default deadline outlasts": (
        standby(leaseDurationSeconds=10),
        f"{STANDBY}: leaseDurationSeconds must be greater than renewDeadlineSeconds",
    ),
    "retries that come too late": (
        standby(retryPeriodSeconds=10),
        f"{STANDBY}: renewDeadlineSeconds must be greater than retryPeriodSeconds",
    ),
    "two Gateways": (
        routed(gatewayClassName="any", gatewayRef={"name": "shared"}),
        f"{STEPS}: give exactly one of gatewayClassName and gatewayRef",
    ),
    "a port that there is not": (
        routed(gatewayRef={"name": "shared", "port": 65536}),
        f"{STEPS}.gatewayRef.port: must be at most 65535",
    ),
    "one scale gate twice": (
        pond_manifest(group(scaleStrategy={"scaleGate": [{"type": "quota"}] * 2})),
        f"{GROUP}.scaleStrategy.scaleGate: has type quota 2 times",
    ),
    "a typo": (pond_manifest(group(replica=3)), f"{GROUP}.replica: unknown field (did you mean replicas?)"),
    "a typo in a pod template": (
        ray(resources={"limts": {"cpu": 1}}),
        f"{RAY}.resources.limts: unknown field (did you mean limits?)",
    ),
    "a typo in a required field": (
        pond_manifest(group(groupName=None, group_name="a")),
        f"{GROUP}.group_name: unknown field (did you mean groupName?)",
    ),
    "a fault under a typo": (
        ray(Ports=[{"containerPort": "80"}]),
        f"{RAY}.Ports: unknown field (did you mean ports?)",
        f"{RAY}.ports[0].containerPort: must be a whole number, not a string",
    ),
    "a typo in the metadata": (
        pond_manifest(metadata={"lables": {}}),
        "metadata.lables: unknown field (did you mean labels?)",
    ),
    "too little indentation": (
        ray(limits={"cpu": 1}),
        f"{RAY}.limits: unknown field (does it belong under resources?)",
    ),
    "a field like no other": (pond_manifest(colour="red"), "spec.colour: unknown field"),
    "a field that the older version lacks": (
        older(pond_manifest(group(rayStartParams={}, numOfHosts=2), head={"rayStartParams": {}})),
        f"{GROUP}.numOfHosts: unknown field",
    ),
    "a number for a string": (
        pond_manifest(head={"rayStartParams": {"num-cpus": 0}}),
        f"{HEAD}.rayStartParams.num-cpus: must be a string, not a number; put it in quotes",
    ),
    "a boolean for a string": (
        ray(env=[{"name": "A", "value": True}]),
        f"{RAY}.env[0].value: must be a string, not a boolean; put it in quotes",
    ),
    "a boolean for a number": (
        pond_manifest(group(replicas=True)),
        f"{GROUP}.replicas: must be a whole number, not a boolean",
    ),
    "a name for a mapping": (
        pond_manifest(gcsFaultToleranceOptions={"redisAddress": "redis", "redisPassword": "hunter2"}),
        "spec.gcsFaultToleranceOptions.redisPassword: must be a mapping, not a string",
    ),
    "a mapping for a list": (ray(env={"A": "b"}), f"{RAY}.env: must be a list, not a mapping"),
    "an empty item": (ray(args=[None]), f"{RAY}.args[0]: must be a string, not empty"),
    "half a CPU as a number": (
        cpu(0.5),
        f"{RAY}.resources.limits.cpu: must be a whole number or a string, not a decimal number;"
        " put it in quotes",
    ),
    "no quantity": (
        cpu("2GB"),
        f"{RAY}.resources.limits.cpu: '2GB' is not a quantity such as 2, 500m or 1.5Gi",
    ),
    "a quantity and a line break": (
        cpu("2\n"),
        f"{RAY}.resources.limits.cpu: '2\\n' is not a quantity such as 2, 500m or 1.5Gi",
    ),
    "a value outside an enum": (
        pond_manifest(upgradeStrategy={"type": "recreate"}),
        "spec.upgradeStrategy.type: 'recreate' is not one of Recreate, None (did you mean Recreate?)",
    ),
    "no head": (pond_manifest(headGroupSpec=None), f"{HEAD}: is required"),
    "no container name": (ray(name=None), f"{RAY}.name: is required"),
    "no name": (pond_manifest() | {"metadata": {}}, "metadata.name: is required"),
    "a bad label": (
        pond_manifest(metadata={"labels": {"team": "a b"}}),
        "metadata.labels: team=a b is not a valid Kubernetes label",
    ),
    "a bad annotation": (
        pond_manifest(metadata={"annotations": {"a b": ""}}),
        "metadata.annotations: a b is not a valid key",
    ),
    "huge annotations": (
        pond_manifest(metadata={"annotations": {"a": "x" * 2**18}}),
        "metadata.annotations: are larger than 256 KiB together",
    ),
    "two groups of a name": (
        pond_manifest(group(), group()),
        "spec.workerGroupSpecs: has groupName small 2 times",
    ),
    "two ports that a default makes alike": (
        ray(ports=TWO_PORTS),
        f"{RAY}.ports: has containerPort 80 and protocol TCP 2 times",
    ),
    "an unknown manager": (
        pond_manifest(managedBy="me"),
        "spec.managedBy: managedBy must be ray.io/kuberay-operator or kueue.x-k8s.io/multikueue",
    ),
    "a good rule": (strategy(deletionRules=rule(jobStatus="FAILED")),),
    "good policies": (strategy(onSuccess=KEEP, onFailure=KEEP),),
    "no rules": (strategy(deletionRules=[]), "spec.deletionStrategy.deletionRules: needs at least 1 item"),
    "one policy": (
        strategy(onSuccess=KEEP),
        "spec.deletionStrategy: give deletionRules, or both onSuccess and onFailure",
    ),
    "a policy beside rules": (
        strategy(onFailure=KEEP, deletionRules=rule(jobStatus="FAILED")),
        "spec.deletionStrategy: deletionRules cannot be combined with onSuccess or onFailure",
    ),
    "a rule without a status": (
        strategy(deletionRules=rule()),
        f"{RULE}: give jobStatus or jobDeploymentStatus",
    ),
    "a rule with both": (
        strategy(deletionRules=rule(jobStatus="FAILED", jobDeploymentStatus="Failed")),
        f"{RULE}: give jobStatus or jobDeploymentStatus, not both",
    ),
    "a number below its minimum": (
        strategy(deletionRules=rule(jobStatus="FAILED", ttlSeconds=-1)),
        f"{RULE}.ttlSeconds: must be at least 0",
    ),
}

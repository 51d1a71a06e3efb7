# Written by tests/unit/promises/surface.py. Never edit it.
library:
  rayreconcile:
    Action:
      bases: []
      members: {}
      limits:
        abstract: []
      constructor: &id001
        order: []
        keywords: []
        variadic: []
        defaults: {}
        limits:
          required: []
      fields: []
      compares by value: true
    ApplyServeConfig: &id032
      bases: [Command, Effect, Action]
      members: {body: attribute, lane: attribute, subject: attribute}
      limits:
        abstract: []
    Children:
      bases: []
      members:
        of:
          order: [kind]
          keywords: [kind]
          variadic: []
          defaults: {}
          limits:
            required: [kind]
        now: attribute
        seed: attribute
        failures: attribute
      limits:
        abstract: []
    ClusterState: &id002
      bases: []
      members: {now: attribute, seed: attribute, failures: attribute}
      limits:
        abstract: []
    Command:
      bases: [Effect, Action]
      members: {lane: attribute, subject: attribute}
      limits:
        abstract: []
    Container:
      bases: [Model]
      members: &id003
        to_wire: *id001
      limits:
        abstract: []
      model: &id005
        fields:
          name: {alias: name}
          image: {alias: image, default: ''''''}
          command: {alias: command, default: ()}
          args: {alias: args, default: ()}
          env: &id015
            alias: env
            default: ()
            model: &id004
              fields:
                name: {alias: name}
                value: {alias: value, default: ''''''}
                value_from: {alias: valueFrom, default: None}
              limits:
                required: [name]
          ports:
            alias: ports
            default: ()
            model:
              fields:
                container_port: {alias: containerPort}
                name: {alias: name, default: ''''''}
              limits:
                required: [container_port]
          resources:
            alias: resources
            default: '{}'
            model: &id016
              fields:
                requests: {alias: requests, default: '{}'}
                limits: {alias: limits, default: '{}'}
              limits:
                required: []
          volume_mounts: &id017
            alias: volumeMounts
            default: ()
            model:
              fields:
                name: {alias: name}
                mount_path: {alias: mountPath}
              limits:
                required: [name, mount_path]
        limits:
          required: [name]
    Controller:
      bases: []
      members: {}
      limits:
        abstract: []
    Create:
      bases: [Effect, Action]
      members: {target: attribute, lane: attribute, subject: attribute}
      limits:
        abstract: []
      constructor:
        order: [resource, manifest]
        keywords: [resource, manifest, lane, subject, random_keys]
        variadic: []
        defaults: {lane: '''''', subject: '''''', random_keys: ()}
        limits:
          required: [resource, manifest]
      fields: [lane, manifest, random_keys, resource, subject]
      patterns:
        order: [resource, manifest]
      hashable: true
      compares by value: true
    CronJobState: *id002
    Delete:
      bases: [Effect, Action]
      members: {lane: attribute, subject: attribute}
      limits:
        abstract: []
      constructor:
        order: [target]
        keywords: [target, lane, subject, reason, foreground]
        variadic: []
        defaults: {lane: '''''', subject: '''''', reason: '''''', foreground: 'False'}
        limits:
          required: [target]
      fields: [foreground, lane, reason, subject, target]
      patterns:
        order: [target]
      hashable: true
      compares by value: true
    Effect:
      bases: [Action]
      members: {lane: attribute, subject: attribute}
      limits:
        abstract: []
      constructor:
        order: []
        keywords: [lane, subject]
        variadic: []
        defaults: {lane: '''''', subject: ''''''}
        limits:
          required: []
      fields: [lane, subject]
      patterns:
        order: []
      hashable: true
      compares by value: true
    EnvVar:
      bases: [Model]
      members: *id003
      limits:
        abstract: []
      model: *id004
    Failure:
      bases: []
      members: {}
      limits:
        abstract: []
      constructor:
        order: [action, message, code, permanent]
        keywords: [action, message, code, permanent]
        variadic: []
        defaults: {code: None, permanent: 'False'}
        limits:
          required: [action, message]
      fields: [action, code, message, permanent]
      patterns:
        order: [action, message, code, permanent]
      hashable: true
      compares by value: true
    FeatureGates:
      bases: []
      members: {}
      limits:
        abstract: []
      constructor:
        order: []
        keywords: [ray_cluster_status_conditions, ray_job_deletion_policy, ray_multi_host_indexing, ray_service_incremental_upgrade, ray_cron_job, sidecar_submitter_restart, ray_cluster_mtls, ray_cluster_network_policy,
          gcs_fault_tolerance_embedded_storage, ray_cluster_history_server, kubernetes_was]
        variadic: []
        defaults: {ray_cluster_status_conditions: 'True', ray_job_deletion_policy: 'True', ray_multi_host_indexing: 'True', ray_service_incremental_upgrade: 'True', ray_cron_job: 'False', sidecar_submitter_restart: 'False',
          ray_cluster_mtls: 'False', ray_cluster_network_policy: 'False', gcs_fault_tolerance_embedded_storage: 'False', ray_cluster_history_server: 'False', kubernetes_was: 'False'}
        limits:
          required: []
      fields: [gcs_fault_tolerance_embedded_storage, kubernetes_was, ray_cluster_history_server, ray_cluster_mtls, ray_cluster_network_policy, ray_cluster_status_conditions, ray_cron_job, ray_job_deletion_policy,
        ray_multi_host_indexing, ray_service_incremental_upgrade, sidecar_submitter_restart]
      patterns:
        order: []
      hashable: true
      compares by value: true
    Gang:
      bases: []
      members: {}
      limits:
        abstract: []
      constructor:
        order: []
        keywords: [owner, pod_sets, submitter, autoscaling]
        variadic: []
        defaults: {pod_sets: (), submitter: None, autoscaling: 'False'}
        limits:
          required: [owner]
      fields: [autoscaling, owner, pod_sets, submitter]
      patterns:
        order: []
      hashable: true
      compares by value: true
    HeadGroupSpec:
      bases: [Model]
      members: *id003
      limits:
        abstract: []
      model: &id013
        fields:
          template: &id014
            alias: template
            default: '{}'
            model: &id022
              fields:
                metadata: &id006
                  alias: metadata
                  default: '{}'
                  model:
                    fields:
                      name: {alias: name, default: ''''''}
                      labels: {alias: labels, default: '{}'}
                      annotations: {alias: annotations, default: '{}'}
                    limits:
                      required: []
                spec:
                  alias: spec
                  default: '{}'
                  model:
                    fields:
                      containers:
                        alias: containers
                        default: ()
                        model: *id005
                      init_containers:
                        alias: initContainers
                        default: ()
                        model: *id005
                      volumes: {alias: volumes, default: ()}
                      restart_policy: {alias: restartPolicy, default: ''''''}
                      service_account_name: {alias: serviceAccountName, default: ''''''}
                    limits:
                      required: []
              limits:
                required: []
          ray_start_params: {alias: rayStartParams, default: '{}'}
          resources: {alias: resources, default: '{}'}
          labels: {alias: labels, default: '{}'}
          service_type: {alias: serviceType, default: ''''''}
          head_service:
            alias: headService
            default: None
            model: &id028
              fields:
                metadata: *id006
                spec: {alias: spec, default: '{}'}
              limits:
                required: []
          enable_ingress: {alias: enableIngress, default: 'False'}
          ingress_options:
            alias: ingressOptions
            default: None
            model:
              fields:
                host: {alias: host, default: ''''''}
                path: {alias: path, default: ''''''}
                path_type: {alias: pathType, default: ''''''}
                tls: {alias: tls, default: ()}
              limits:
                required: []
        limits:
          required: []
    InTree: &id007
      bases: [Scheduler]
      members:
        place:
          order: [gang, pod_set]
          keywords: []
          variadic: []
          defaults: {}
          limits:
            required: [gang, pod_set]
        requires: *id001
        refuses:
          order: [job]
          keywords: []
          variadic: []
          defaults: {}
          limits:
            required: [job]
        reads:
          order: [owner]
          keywords: []
          variadic: []
          defaults: {}
          limits:
            required: [owner]
        reserve:
          order: [gang, existing]
          keywords: []
          variadic: []
          defaults: {}
          limits:
            required: [gang, existing]
      limits:
        abstract: []
      constructor: *id001
      fields: []
    Job:
      bases: [Object]
      members: &id012
        resource: attribute
        name: attribute
        namespace: attribute
        uid: attribute
        labels: attribute
        annotations: attribute
        terminating: attribute
        ref: attribute
        manifest: *id001
        to_wire: *id001
      limits:
        abstract: []
      model:
        fields:
          metadata: &id008
            alias: metadata
            model:
              fields:
                name: {alias: name, default: ''''''}
                generate_name: {alias: generateName, default: ''''''}
                namespace: {alias: namespace, default: '''default'''}
                uid: {alias: uid, default: ''''''}
                resource_version: {alias: resourceVersion, default: ''''''}
                generation: {alias: generation, default: '0'}
                creation_timestamp: {alias: creationTimestamp, default: None}
                deletion_timestamp: {alias: deletionTimestamp, default: None}
                labels: {alias: labels, default: '{}'}
                annotations: {alias: annotations, default: '{}'}
                finalizers: {alias: finalizers, default: ()}
                owner_references:
                  alias: ownerReferences
                  default: ()
                  model:
                    fields:
                      api_version: {alias: apiVersion}
                      kind: {alias: kind}
                      name: {alias: name}
                      uid: {alias: uid}
                      controller: {alias: controller, default: None}
                      block_owner_deletion: {alias: blockOwnerDeletion, default: None}
                    limits:
                      required: [api_version, kind, name, uid]
              limits:
                required: []
          spec:
            alias: spec
            default: '{}'
            model:
              fields:
                suspend: {alias: suspend, default: 'False'}
              limits:
                required: []
          status:
            alias: status
            default: '{}'
            model:
              fields:
                conditions: &id009
                  alias: conditions
                  default: ()
                  model:
                    fields:
                      type: {alias: type}
                      status: {alias: status}
                      reason: {alias: reason, default: ''''''}
                      message: {alias: message, default: ''''''}
                      last_transition_time: {alias: lastTransitionTime, default: None}
                    limits:
                      required: [type, status]
              limits:
                required: []
        limits:
          required: [metadata]
    JobState: *id002
    Kai: *id007
    Log:
      bases: [Action]
      members: {}
      limits:
        abstract: []
      constructor:
        order: [message, level]
        keywords: [message, level, after]
        variadic: []
        defaults: {level: '''info''', after: datetime.timedelta(0)}
        limits:
          required: [message]
      fields: [after, level, message]
      patterns:
        order: [message, level]
      hashable: true
      compares by value: true
    Model:
      bases: []
      members: *id003
      limits:
        abstract: []
      model:
        fields: {}
        limits:
          required: []
    Object:
      bases: []
      members:
        name: attribute
        namespace: attribute
        uid: attribute
        labels: attribute
        annotations: attribute
        terminating: attribute
        ref: attribute
        manifest: *id001
        to_wire: *id001
      limits:
        abstract: []
      model:
        fields:
          metadata: *id008
        limits:
          required: [metadata]
    Patch:
      bases: [Effect, Action]
      members: {lane: attribute, subject: attribute}
      limits:
        abstract: []
      constructor:
        order: [target, changes]
        keywords: [target, changes, lane, subject, resource_version]
        variadic: []
        defaults: {lane: '''''', subject: '''''', resource_version: ''''''}
        limits:
          required: [target, changes]
      fields: [changes, lane, resource_version, subject, target]
      patterns:
        order: [target, changes]
      hashable: true
      compares by value: true
    Placement:
      bases: []
      members: {}
      limits:
        abstract: []
      constructor:
        order: []
        keywords: [labels, annotations, spec]
        variadic: []
        defaults: {labels: '{}', annotations: '{}', spec: '{}'}
        limits:
          required: []
      fields: [annotations, labels, spec]
      patterns:
        order: []
      hashable: true
      compares by value: true
    Pod:
      bases: [Object]
      members:
        ready: attribute
        resource: attribute
        name: attribute
        namespace: attribute
        uid: attribute
        labels: attribute
        annotations: attribute
        terminating: attribute
        ref: attribute
        manifest: *id001
        to_wire: *id001
      limits:
        abstract: []
      model:
        fields:
          metadata: *id008
          spec:
            alias: spec
            default: '{}'
            model:
              fields:
                containers:
                  alias: containers
                  default: ()
                  model:
                    fields:
                      name: {alias: name}
                      restart_policy: {alias: restartPolicy, default: ''''''}
                    limits:
                      required: [name]
                restart_policy: {alias: restartPolicy, default: '''Always'''}
              limits:
                required: []
          status:
            alias: status
            default: '{}'
            model:
              fields:
                conditions: *id009
                phase: {alias: phase, default: '''Pending'''}
                reason: {alias: reason, default: ''''''}
                message: {alias: message, default: ''''''}
                pod_ip: {alias: podIP, default: ''''''}
                init_container_statuses:
                  alias: initContainerStatuses
                  default: ()
                  model: &id011
                    fields:
                      name: {alias: name}
                      restart_count: {alias: restartCount, default: '0'}
                      state:
                        alias: state
                        default: '{}'
                        model: &id010
                          fields:
                            waiting:
                              alias: waiting
                              default: None
                              model:
                                fields:
                                  reason: {alias: reason, default: ''''''}
                                  message: {alias: message, default: ''''''}
                                limits:
                                  required: []
                            terminated:
                              alias: terminated
                              default: None
                              model:
                                fields:
                                  exit_code: {alias: exitCode, default: '0'}
                                  reason: {alias: reason, default: ''''''}
                                  message: {alias: message, default: ''''''}
                                  finished_at: {alias: finishedAt, default: None}
                                limits:
                                  required: []
                          limits:
                            required: []
                      last_state:
                        alias: lastState
                        default: '{}'
                        model: *id010
                    limits:
                      required: [name]
                container_statuses:
                  alias: containerStatuses
                  default: ()
                  model: *id011
              limits:
                required: []
        limits:
          required: [metadata]
    PodSet:
      bases: []
      members: {resources: attribute}
      limits:
        abstract: []
      constructor:
        order: []
        keywords: [name, spec, count, min_count]
        variadic: []
        defaults: {count: '1', min_count: '1'}
        limits:
          required: [name, spec]
      fields: [count, min_count, name, spec]
      patterns:
        order: []
      hashable: true
      compares by value: true
    Prerequisite:
      bases: []
      members: {}
      limits:
        abstract: []
      constructor:
        order: [actions, waiting_for]
        keywords: [actions, waiting_for]
        variadic: []
        defaults: {actions: (), waiting_for: ''''''}
        limits:
          required: []
      fields: [actions, waiting_for]
      patterns:
        order: [actions, waiting_for]
      hashable: true
      compares by value: true
    Quantity:
      bases: []
      members:
        parse:
          order: [written]
          keywords: [written]
          variadic: []
          defaults: {}
          limits:
            required: [written]
      limits:
        abstract: []
      constructor:
        order: [nanos, notation]
        keywords: [nanos, notation]
        variadic: []
        defaults: {nanos: '0', notation: '''decimal'''}
        limits:
          required: []
      fields: [nanos, notation]
      patterns:
        order: [nanos, notation]
      hashable: true
      compares by value: true
    RayCluster:
      bases: [Object, Model]
      members: *id012
      limits:
        abstract: []
      model:
        fields:
          metadata: *id008
          api_version: {alias: apiVersion, default: '''ray.io/v1'''}
          kind: {alias: kind, default: '''RayCluster'''}
          spec:
            alias: spec
            default: '{}'
            model: &id021
              fields:
                head_group_spec:
                  alias: headGroupSpec
                  default: '{}'
                  model: *id013
                worker_group_specs:
                  alias: workerGroupSpecs
                  default: ()
                  model: &id033
                    fields:
                      template: *id014
                      ray_start_params: {alias: rayStartParams, default: '{}'}
                      resources: {alias: resources, default: '{}'}
                      labels: {alias: labels, default: '{}'}
                      group_name: {alias: groupName}
                      replicas: {alias: replicas, default: None}
                      min_replicas: {alias: minReplicas, default: '0'}
                      max_replicas: {alias: maxReplicas, default: '2147483647'}
                      num_of_hosts: {alias: numOfHosts, default: '1'}
                      idle_timeout_seconds: {alias: idleTimeoutSeconds, default: None}
                      priority: {alias: priority, default: '0'}
                      scale_strategy:
                        alias: scaleStrategy
                        default: '{}'
                        model:
                          fields:
                            workers_to_delete: {alias: workersToDelete, default: ()}
                          limits:
                            required: []
                      suspend: {alias: suspend, default: 'False'}
                    limits:
                      required: [group_name]
                ray_version: {alias: rayVersion, default: ''''''}
                suspend: {alias: suspend, default: 'False'}
                managed_by: {alias: managedBy, default: None}
                enable_in_tree_autoscaling: {alias: enableInTreeAutoscaling, default: 'False'}
                autoscaler_options:
                  alias: autoscalerOptions
                  default: None
                  model:
                    fields:
                      version: {alias: version, default: ''''''}
                      idle_timeout_seconds: {alias: idleTimeoutSeconds, default: None}
                      upscaling_mode: {alias: upscalingMode, default: ''''''}
                      image: {alias: image, default: ''''''}
                      image_pull_policy: {alias: imagePullPolicy, default: ''''''}
                      command: {alias: command, default: ()}
                      args: {alias: args, default: ()}
                      env: *id015
                      env_from: {alias: envFrom, default: ()}
                      resources: &id019
                        alias: resources
                        default: None
                        model: *id016
                      security_context: {alias: securityContext, default: None}
                      volume_mounts: *id017
                    limits:
                      required: []
                head_service_annotations: {alias: headServiceAnnotations, default: '{}'}
                auth_options:
                  alias: authOptions
                  default: None
                  model:
                    fields:
                      mode: {alias: mode, default: ''''''}
                      secret_name: {alias: secretName, default: ''''''}
                      enable_k8s_token_auth: {alias: enableK8sTokenAuth, default: 'False'}
                    limits:
                      required: []
                gcs_fault_tolerance_options:
                  alias: gcsFaultToleranceOptions
                  default: None
                  model:
                    fields:
                      backend: {alias: backend, default: ''''''}
                      redis_address: {alias: redisAddress, default: ''''''}
                      redis_username:
                        alias: redisUsername
                        default: None
                        model: &id018
                          fields:
                            value: {alias: value, default: ''''''}
                            value_from: {alias: valueFrom, default: None}
                          limits:
                            required: []
                      redis_password:
                        alias: redisPassword
                        default: None
                        model: *id018
                      external_storage_namespace: {alias: externalStorageNamespace, default: ''''''}
                      storage:
                        alias: storage
                        default: None
                        model:
                          fields:
                            claim_name: {alias: claimName, default: ''''''}
                            size: {alias: size, default: None}
                            storage_class_name: {alias: storageClassName, default: None}
                            access_modes: {alias: accessModes, default: ()}
                            sub_path: {alias: subPath, default: ''''''}
                            deletion_policy: {alias: deletionPolicy, default: ''''''}
                          limits:
                            required: []
                    limits:
                      required: []
                upgrade_strategy:
                  alias: upgradeStrategy
                  default: None
                  model:
                    fields:
                      type: {alias: type, default: ''''''}
                    limits:
                      required: []
                history_server_options:
                  alias: historyServerOptions
                  default: None
                  model:
                    fields:
                      collector_options:
                        alias: collectorOptions
                        default: None
                        model:
                          fields:
                            image: {alias: image, default: ''''''}
                            image_pull_policy: {alias: imagePullPolicy, default: ''''''}
                            env: *id015
                            resources: *id019
                          limits:
                            required: []
                    limits:
                      required: []
                tls_options:
                  alias: tlsOptions
                  default: None
                  model:
                    fields:
                      enabled: {alias: enabled, default: 'False'}
                    limits:
                      required: []
                network_policy:
                  alias: networkPolicy
                  default: None
                  model:
                    fields:
                      mode: {alias: mode, default: '''DenyAll'''}
                      head:
                        alias: head
                        default: None
                        model: &id020
                          fields:
                            ingress_rules: {alias: ingressRules, default: ()}
                            egress_rules: {alias: egressRules, default: ()}
                          limits:
                            required: []
                      worker:
                        alias: worker
                        default: None
                        model: *id020
                      worker_groups:
                        alias: workerGroups
                        default: ()
                        model:
                          fields:
                            ingress_rules: {alias: ingressRules, default: ()}
                            egress_rules: {alias: egressRules, default: ()}
                            group_name: {alias: groupName}
                          limits:
                            required: [group_name]
                    limits:
                      required: []
              limits:
                required: []
          status:
            alias: status
            default: '{}'
            model: &id027
              fields:
                state: {alias: state, default: ''''''}
                reason: {alias: reason, default: ''''''}
                conditions: &id026
                  alias: conditions
                  default: ()
                  model:
                    fields:
                      type: {alias: type}
                      status: {alias: status}
                      reason: {alias: reason, default: ''''''}
                      message: {alias: message, default: ''''''}
                      last_transition_time: {alias: lastTransitionTime, default: None}
                      observed_generation: {alias: observedGeneration, default: None}
                    limits:
                      required: [type, status]
                head:
                  alias: head
                  default: '{}'
                  model:
                    fields:
                      pod_name: {alias: podName, default: ''''''}
                      pod_ip: {alias: podIP, default: ''''''}
                      service_name: {alias: serviceName, default: ''''''}
                      service_ip: {alias: serviceIP, default: ''''''}
                    limits:
                      required: []
                endpoints: {alias: endpoints, default: '{}'}
                desired_worker_replicas: {alias: desiredWorkerReplicas, default: '0'}
                min_worker_replicas: {alias: minWorkerReplicas, default: '0'}
                max_worker_replicas: {alias: maxWorkerReplicas, default: '0'}
                available_worker_replicas: {alias: availableWorkerReplicas, default: '0'}
                ready_worker_replicas: {alias: readyWorkerReplicas, default: '0'}
                desired_cpu: {alias: desiredCPU, default: '''0'''}
                desired_memory: {alias: desiredMemory, default: '''0'''}
                desired_gpu: {alias: desiredGPU, default: '''0'''}
                desired_tpu: {alias: desiredTPU, default: '''0'''}
                total_resources: {alias: totalResources, default: '{}'}
                group_replicas: {alias: groupReplicas, default: '{}'}
                state_transition_times: {alias: stateTransitionTimes, default: '{}'}
                last_update_time: {alias: lastUpdateTime, default: None}
                observed_generation: {alias: observedGeneration, default: '0'}
              limits:
                required: []
        limits:
          required: [metadata]
    RayClusterSpec:
      bases: [Model]
      members: *id003
      limits:
        abstract: []
      model: *id021
    RayCronJob:
      bases: [Object, Model]
      members: *id012
      limits:
        abstract: []
      model:
        fields:
          metadata: *id008
          api_version: {alias: apiVersion, default: '''ray.io/v1'''}
          kind: {alias: kind, default: '''RayCronJob'''}
          spec:
            alias: spec
            default: '{}'
            model: &id024
              fields:
                schedule: {alias: schedule, default: ''''''}
                time_zone: {alias: timeZone, default: ''''''}
                job_template:
                  alias: jobTemplate
                  default: '{}'
                  model: &id025
                    fields:
                      entrypoint: {alias: entrypoint, default: ''''''}
                      ray_cluster_spec:
                        alias: rayClusterSpec
                        default: None
                        model: *id021
                      cluster_selector: {alias: clusterSelector, default: '{}'}
                      submission_mode: {alias: submissionMode, default: '''K8sJobMode'''}
                      job_id: {alias: jobId, default: ''''''}
                      runtime_env_yaml: {alias: runtimeEnvYAML, default: ''''''}
                      metadata: {alias: metadata, default: '{}'}
                      entrypoint_num_cpus: {alias: entrypointNumCpus, default: '0'}
                      entrypoint_num_gpus: {alias: entrypointNumGpus, default: '0'}
                      entrypoint_resources: {alias: entrypointResources, default: ''''''}
                      submitter_pod_template:
                        alias: submitterPodTemplate
                        default: None
                        model: *id022
                      submitter_config:
                        alias: submitterConfig
                        default: None
                        model:
                          fields:
                            backoff_limit: {alias: backoffLimit, default: None}
                          limits:
                            required: []
                      backoff_limit: {alias: backoffLimit, default: '0'}
                      active_deadline_seconds: {alias: activeDeadlineSeconds, default: None}
                      pre_running_deadline_seconds: {alias: preRunningDeadlineSeconds, default: None}
                      shutdown_after_job_finishes: {alias: shutdownAfterJobFinishes, default: 'False'}
                      ttl_seconds_after_finished: {alias: ttlSecondsAfterFinished, default: '0'}
                      deletion_strategy:
                        alias: deletionStrategy
                        default: None
                        model:
                          fields:
                            deletion_rules:
                              alias: deletionRules
                              default: ()
                              model:
                                fields:
                                  policy: {alias: policy}
                                  condition:
                                    alias: condition
                                    model:
                                      fields:
                                        job_status: {alias: jobStatus, default: ''''''}
                                        job_deployment_status: {alias: jobDeploymentStatus, default: ''''''}
                                        ttl_seconds: {alias: ttlSeconds, default: '0'}
                                      limits:
                                        required: []
                                limits:
                                  required: [policy, condition]
                            on_success:
                              alias: onSuccess
                              default: None
                              model: &id023
                                fields:
                                  policy: {alias: policy, default: ''''''}
                                limits:
                                  required: []
                            on_failure:
                              alias: onFailure
                              default: None
                              model: *id023
                          limits:
                            required: []
                      suspend: {alias: suspend, default: 'False'}
                      managed_by: {alias: managedBy, default: None}
                    limits:
                      required: []
                suspend: {alias: suspend, default: 'False'}
              limits:
                required: []
          status:
            alias: status
            default: '{}'
            model:
              fields:
                last_schedule_time: {alias: lastScheduleTime, default: None}
              limits:
                required: []
        limits:
          required: [metadata]
    RayCronJobSpec:
      bases: [Model]
      members: *id003
      limits:
        abstract: []
      model: *id024
    RayJob:
      bases: [Object, Model]
      members: *id012
      limits:
        abstract: []
      model:
        fields:
          metadata: *id008
          api_version: {alias: apiVersion, default: '''ray.io/v1'''}
          kind: {alias: kind, default: '''RayJob'''}
          spec:
            alias: spec
            default: '{}'
            model: *id025
          status:
            alias: status
            default: '{}'
            model:
              fields:
                job_deployment_status: {alias: jobDeploymentStatus, default: ''''''}
                job_status: {alias: jobStatus, default: ''''''}
                reason: {alias: reason, default: ''''''}
                message: {alias: message, default: ''''''}
                conditions: *id026
                job_id: {alias: jobId, default: ''''''}
                ray_cluster_name: {alias: rayClusterName, default: ''''''}
                ray_cluster_status: &id029
                  alias: rayClusterStatus
                  default: '{}'
                  model: *id027
                dashboard_url: {alias: dashboardURL, default: ''''''}
                start_time: {alias: startTime, default: None}
                end_time: {alias: endTime, default: None}
                ray_job_info:
                  alias: rayJobInfo
                  default: '{}'
                  model:
                    fields:
                      start_time: {alias: startTime, default: None}
                      end_time: {alias: endTime, default: None}
                    limits:
                      required: []
                succeeded: {alias: succeeded, default: '0'}
                failed: {alias: failed, default: '0'}
                job_status_check_failure_start_time: {alias: jobStatusCheckFailureStartTime, default: None}
                observed_generation: {alias: observedGeneration, default: '0'}
              limits:
                required: []
        limits:
          required: [metadata]
    RayJobSpec:
      bases: [Model]
      members: *id003
      limits:
        abstract: []
      model: *id025
    RayRequest:
      bases: [Request]
      members: {}
      limits:
        abstract: []
      constructor:
        order: [method, path, body, content_type]
        keywords: [method, path, body, content_type, url, token]
        variadic: []
        defaults: {body: None, content_type: '''application/json'''}
        limits:
          required: [method, path, url, token]
      fields: [body, content_type, method, path, token, url]
      patterns:
        order: [method, path, body, content_type]
      hashable: true
      compares by value: true
    RayService:
      bases: [Object, Model]
      members: *id012
      limits:
        abstract: []
      model:
        fields:
          metadata: *id008
          api_version: {alias: apiVersion, default: '''ray.io/v1'''}
          kind: {alias: kind, default: '''RayService'''}
          spec:
            alias: spec
            default: '{}'
            model: &id031
              fields:
                ray_cluster_config:
                  alias: rayClusterConfig
                  default: '{}'
                  model: *id021
                serve_config_v2: {alias: serveConfigV2, default: ''''''}
                upgrade_strategy:
                  alias: upgradeStrategy
                  default: None
                  model:
                    fields:
                      type: {alias: type, default: ''''''}
                      cluster_upgrade_options:
                        alias: clusterUpgradeOptions
                        default: None
                        model:
                          fields:
                            gateway_class_name: {alias: gatewayClassName}
                            step_size_percent: {alias: stepSizePercent}
                            interval_seconds: {alias: intervalSeconds}
                            max_surge_percent: {alias: maxSurgePercent, default: '100'}
                          limits:
                            required: [gateway_class_name, step_size_percent, interval_seconds]
                    limits:
                      required: []
                serve_service:
                  alias: serveService
                  default: None
                  model: *id028
                exclude_head_pod_from_serve_svc: {alias: excludeHeadPodFromServeSvc, default: 'False'}
                ray_cluster_deletion_delay_seconds: {alias: rayClusterDeletionDelaySeconds, default: None}
                suspend: {alias: suspend, default: 'False'}
                managed_by: {alias: managedBy, default: None}
                service_unhealthy_second_threshold: {alias: serviceUnhealthySecondThreshold, default: None}
                deployment_unhealthy_second_threshold: {alias: deploymentUnhealthySecondThreshold, default: None}
              limits:
                required: []
          status:
            alias: status
            default: '{}'
            model:
              fields:
                conditions: *id026
                service_status: {alias: serviceStatus, default: ''''''}
                num_serve_endpoints: {alias: numServeEndpoints, default: '0'}
                active_service_status:
                  alias: activeServiceStatus
                  default: '{}'
                  model: &id030
                    fields:
                      ray_cluster_name: {alias: rayClusterName, default: ''''''}
                      ray_cluster_status: *id029
                      application_statuses:
                        alias: applicationStatuses
                        default: '{}'
                        model:
                          fields:
                            status: {alias: status, default: ''''''}
                            message: {alias: message, default: ''''''}
                            serve_deployment_statuses:
                              alias: serveDeploymentStatuses
                              default: '{}'
                              model:
                                fields:
                                  status: {alias: status, default: ''''''}
                                  message: {alias: message, default: ''''''}
                                limits:
                                  required: []
                          limits:
                            required: []
                      target_capacity: {alias: targetCapacity, default: None}
                      traffic_routed_percent: {alias: trafficRoutedPercent, default: None}
                      last_traffic_migrated_time: {alias: lastTrafficMigratedTime, default: None}
                    limits:
                      required: []
                pending_service_status:
                  alias: pendingServiceStatus
                  default: '{}'
                  model: *id030
                last_update_time: {alias: lastUpdateTime, default: None}
                observed_generation: {alias: observedGeneration, default: '0'}
              limits:
                required: []
        limits:
          required: [metadata]
    RayServiceSpec:
      bases: [Model]
      members: *id003
      limits:
        abstract: []
      model: *id031
    Reconcilers:
      bases: []
      members: {}
      limits:
        abstract: []
      constructor:
        order: []
        keywords: [cluster, job, service, cronjob]
        variadic: []
        defaults: {cluster: reconcile_cluster, job: reconcile_job, service: reconcile_service, cronjob: reconcile_cronjob}
        limits:
          required: []
      fields: [cluster, cronjob, job, service]
      patterns:
        order: []
      hashable: true
      compares by value: true
    RecordEvent:
      bases: [Action]
      members: {}
      limits:
        abstract: []
      constructor:
        order: [type, reason, message, action]
        keywords: [type, reason, message, action]
        variadic: []
        defaults: {action: '''Reconcile'''}
        limits:
          required: [type, reason, message]
      fields: [action, message, reason, type]
      patterns:
        order: [type, reason, message, action]
      hashable: true
      compares by value: true
    Ref:
      bases: []
      members: {}
      limits:
        abstract: []
      constructor:
        order: [resource, namespace, name, uid]
        keywords: [resource, namespace, name, uid]
        variadic: []
        defaults: {uid: ''''''}
        limits:
          required: [resource, namespace, name]
      fields: [name, namespace, resource, uid]
      patterns:
        order: [resource, namespace, name, uid]
      hashable: true
      compares by value: true
    Request:
      bases: []
      members: {}
      limits:
        abstract: []
      constructor:
        order: [method, path, body, content_type]
        keywords: [method, path, body, content_type]
        variadic: []
        defaults: {body: None, content_type: '''application/json'''}
        limits:
          required: [method, path]
      fields: [body, content_type, method, path]
      patterns:
        order: [method, path, body, content_type]
      hashable: true
      compares by value: true
    Resource:
      bases: []
      members: {}
      limits:
        abstract: []
      constructor:
        order: [api_version, kind, plural, patchable]
        keywords: [api_version, kind, plural, patchable]
        variadic: []
        defaults: {patchable: 'True'}
        limits:
          required: [api_version, kind, plural]
      fields: [api_version, kind, patchable, plural]
      patterns:
        order: [api_version, kind, plural, patchable]
      hashable: true
      compares by value: true
    Scheduler:
      bases: []
      members:
        place:
          order: [gang, pod_set]
          keywords: []
          variadic: []
          defaults: {}
          limits:
            required: [gang, pod_set]
            parameters: [gang, pod_set]
        requires:
          order: []
          keywords: []
          variadic: []
          defaults: {}
          limits:
            required: []
            parameters: []
        refuses:
          order: [job]
          keywords: []
          variadic: []
          defaults: {}
          limits:
            required: [job]
            parameters: [job]
        reads:
          order: [owner]
          keywords: []
          variadic: []
          defaults: {}
          limits:
            required: [owner]
            parameters: [owner]
        reserve:
          order: [gang, existing]
          keywords: []
          variadic: []
          defaults: {}
          limits:
            required: [gang, existing]
            parameters: [existing, gang]
      limits:
        abstract: [place]
      constructor: *id001
      fields: []
    SchedulerPlugins: *id007
    Service:
      bases: [Object]
      members: *id012
      limits:
        abstract: []
      model:
        fields:
          metadata: *id008
          spec:
            alias: spec
            default: '{}'
            model:
              fields:
                type: {alias: type, default: '''ClusterIP'''}
                cluster_ip: {alias: clusterIP, default: ''''''}
                selector: {alias: selector, default: '{}'}
                ports:
                  alias: ports
                  default: ()
                  model:
                    fields:
                      name: {alias: name, default: ''''''}
                      port: {alias: port}
                      target_port: {alias: targetPort, default: '0'}
                      node_port: {alias: nodePort, default: '0'}
                    limits:
                      required: [port]
              limits:
                required: []
        limits:
          required: [metadata]
    ServiceState: *id002
    Settings:
      bases: []
      members: {}
      limits:
        abstract: []
      constructor:
        order: []
        keywords: [gates, cluster_domain, scheduler, init_container_injection, probes_injection, redis_cleanup, random_pod_delete, head_cluster_ip_service, deterministic_head_pod_name, login_shell, use_routes,
          cert_manager, head_sidecar_containers, worker_sidecar_containers, default_container_envs, default_pod_labels, default_pod_annotations, zero_downtime, submitter_shell, delete_job_after_finish,
          job_transition_grace, job_status_check_timeout]
        variadic: []
        defaults: {gates: FeatureGates(), cluster_domain: '''cluster.local''', scheduler: None, init_container_injection: 'True', probes_injection: 'True', redis_cleanup: 'True', random_pod_delete: 'False',
          head_cluster_ip_service: 'False', deterministic_head_pod_name: 'False', login_shell: 'False', use_routes: 'False', cert_manager: 'False', head_sidecar_containers: (), worker_sidecar_containers: (),
          default_container_envs: (), default_pod_labels: '{}', default_pod_annotations: '{}', zero_downtime: 'True', submitter_shell: 'False', delete_job_after_finish: 'False', job_transition_grace: datetime.timedelta(seconds=300),
          job_status_check_timeout: datetime.timedelta(seconds=300)}
        limits:
          required: []
      fields: [cert_manager, cluster_domain, default_container_envs, default_pod_annotations, default_pod_labels, delete_job_after_finish, deterministic_head_pod_name, gates, head_cluster_ip_service, head_sidecar_containers,
        init_container_injection, job_status_check_timeout, job_transition_grace, login_shell, probes_injection, random_pod_delete, redis_cleanup, scheduler, submitter_shell, use_routes, worker_sidecar_containers,
        zero_downtime]
      patterns:
        order: []
      hashable: true
      compares by value: true
    StopJob:
      bases: [Command, Effect, Action]
      members: {lane: attribute, subject: attribute}
      limits:
        abstract: []
    SubmitJob: *id032
    Volcano: *id007
    WakeAt:
      bases: [Action]
      members: {}
      limits:
        abstract: []
      constructor:
        order: [time]
        keywords: [time]
        variadic: []
        defaults: {}
        limits:
          required: [time]
      fields: [time]
      patterns:
        order: [time]
      hashable: true
      compares by value: true
    WorkerGroupSpec:
      bases: [Model]
      members: *id003
      limits:
        abstract: []
      model: *id033
    WriteStatus:
      bases: [Effect, Action]
      members: {lane: attribute, subject: attribute}
      limits:
        abstract: []
      constructor:
        order: [target, status]
        keywords: [target, status, lane, subject, resource_version, routine]
        variadic: []
        defaults: {lane: '''''', subject: '''''', routine: 'False'}
        limits:
          required: [target, status, resource_version]
      fields: [lane, resource_version, routine, status, subject, target]
      patterns:
        order: [target, status]
      hashable: true
      compares by value: true
    YuniKorn: *id007
    auth_mode: &id034
      order: [cluster, settings]
      keywords: [cluster, settings]
      variadic: []
      defaults: {settings: Settings()}
      limits:
        required: [cluster]
    controller:
      order: [model, reconcile]
      keywords: [model, reconcile, owns]
      variadic: []
      defaults: {owns: ()}
      limits:
        required: [model, reconcile]
    create_child:
      order: [owner, kind, name]
      keywords: [owner, kind, name]
      variadic: ['**']
      defaults: {}
      limits:
        required: [owner, kind, name]
    head_pod: *id034
    inject_no_monitor:
      order: [parameters]
      keywords: [parameters, autoscaling]
      variadic: []
      defaults: {}
      limits:
        required: [parameters, autoscaling]
    observe:
      order: [desired, objects]
      keywords: [desired, objects, settings, now, seed, ask_ray, failures, accepted]
      variadic: []
      defaults: {}
      limits:
        required: [desired, objects]
    reconcile_cluster: &id035
      order: [desired, observed, settings]
      keywords: [desired, observed, settings]
      variadic: []
      defaults: {settings: Settings()}
      limits:
        required: [desired, observed]
    reconcile_cronjob: *id035
    reconcile_job: *id035
    reconcile_service: *id035
    replica_target:
      order: [group, pods, last_target]
      keywords: [group, pods, last_target]
      variadic: []
      defaults: {pods: (), last_target: '0'}
      limits:
        required: [group]
    run_controllers:
      order: [controllers, argv]
      keywords: [controllers, argv]
      variadic: []
      defaults: {argv: None}
      limits:
        required: [controllers]
    run_operator:
      order: [argv]
      keywords: [argv, reconcilers, controllers, scheduler]
      variadic: []
      defaults: {argv: None, reconcilers: Reconcilers(), controllers: (), scheduler: None}
      limits:
        required: []
    skip_if_managed_elsewhere:
      order: [managed_by]
      keywords: [managed_by]
      variadic: []
      defaults: {}
      limits:
        required: [managed_by]
    suspend_cluster:
      order: [cluster, pods, settings]
      keywords: [cluster, pods, settings]
      variadic: []
      defaults: {settings: Settings()}
      limits:
        required: [cluster, pods]
    to_request:
      order: [action, desired]
      keywords: [action, desired]
      variadic: []
      defaults: {}
      limits:
        required: [action, desired]
    update_status:
      order: [target, status]
      keywords: [target, status]
      variadic: []
      defaults: {}
      limits:
        required: [target, status]
    worker_pod:
      order: [cluster, group, settings]
      keywords: [cluster, group, settings]
      variadic: []
      defaults: {settings: Settings()}
      limits:
        required: [cluster, group]
  rayreconcile.testing:
    Simulator:
      bases: []
      members:
        apply:
          order: []
          keywords: []
          variadic: ['*']
          defaults: {}
          limits:
            required: []
          before *: 0
        patch:
          order: [target, changes]
          keywords: [target, changes, status]
          variadic: []
          defaults: {status: 'False'}
          limits:
            required: [target, changes]
        delete: &id036
          order: [target]
          keywords: [target]
          variadic: []
          defaults: {}
          limits:
            required: [target]
        settle: *id001
        advance:
          order: [duration]
          keywords: [duration]
          variadic: []
          defaults: {}
          limits:
            required: [duration]
        fail_pod:
          order: [pod]
          keywords: [pod, exit_code, container]
          variadic: []
          defaults: {exit_code: '1', container: None}
          limits:
            required: [pod]
        hold_pods:
          order: []
          keywords: [starting, stopping]
          variadic: []
          defaults: {starting: 'False', stopping: 'False'}
          limits:
            required: []
        finish_job:
          order: [job, status, message]
          keywords: [job, status, message]
          variadic: []
          defaults: {status: '''SUCCEEDED''', message: ''''''}
          limits:
            required: [job]
        get:
          order: [model, name, namespace]
          keywords: [model, name, namespace]
          variadic: []
          defaults: {namespace: '''default'''}
          limits:
            required: [model, name]
        all:
          order: [model, labels]
          keywords: [model, labels]
          variadic: []
          defaults: {labels: None}
          limits:
            required: [model]
        manifest: *id036
        now: attribute
        effects: attribute
        events: attribute
      limits:
        abstract: []
      constructor:
        order: [settings]
        keywords: [settings, reconcilers, controllers, now]
        variadic: []
        defaults: {settings: Settings(), reconcilers: Reconcilers(), controllers: (), now: 'datetime.datetime(2030, 1, 1, 0, 0, tzinfo=datetime.timezone.utc)'}
        limits:
          required: []
      fields: []
    cluster_spec:
      order: []
      keywords: []
      variadic: ['*', '**']
      defaults: {}
      limits:
        required: []
      before *: 0
    ray_cluster:
      order: [name]
      keywords: [name]
      variadic: ['*', '**']
      defaults: {}
      limits:
        required: [name]
      before *: 1
    ray_cron_job:
      order: [name, schedule]
      keywords: [name, schedule]
      variadic: ['**']
      defaults: {}
      limits:
        required: [name, schedule]
    ray_job: &id037
      order: [name]
      keywords: [name]
      variadic: ['**']
      defaults: {}
      limits:
        required: [name]
    ray_service: *id037
    worker_group:
      order: [name, replicas]
      keywords: [name, replicas]
      variadic: ['**']
      defaults: {name: '''workers''', replicas: '1'}
      limits:
        required: []
  rayreconcile.testing.api:
    ApiError:
      bases: [Exception]
      members: {code: attribute}
      limits:
        abstract: []
      constructor:
        order: [code, message]
        keywords: [code, message]
        variadic: []
        defaults: {}
        limits:
          required: [code, message]
      fields: []
  rayreconcile.testing.waiting:
    eventually:
      order: [check]
      keywords: [check, timeout, interval]
      variadic: []
      defaults: {timeout: '60', interval: '0.05'}
      limits:
        required: [check]
token: {holder: attribute, key: attribute}
fixtures:
  control_plane:
    scope: session
    members: {kubeconfig: attribute}
  api:
    scope: session
    members:
      create:
        order: [obj, namespace]
        keywords: [obj, namespace]
        variadic: []
        defaults: {namespace: None}
        limits:
          required: [obj]
      replace:
        order: [obj, namespace]
        keywords: [obj, namespace, subresource]
        variadic: []
        defaults: {namespace: None, subresource: ''''''}
        limits:
          required: [obj]
      apply:
        order: [obj, namespace]
        keywords: [obj, namespace, manager, force]
        variadic: []
        defaults: {namespace: None, manager: '''test''', force: 'False'}
        limits:
          required: [obj]
      get:
        order: [kind, name, namespace]
        keywords: [kind, name, namespace]
        variadic: []
        defaults: {namespace: None}
        limits:
          required: [kind, name]
      delete:
        order: [kind, name, namespace]
        keywords: [kind, name, namespace]
        variadic: ['**']
        defaults: {namespace: None}
        limits:
          required: [kind, name]
      list:
        order: [kind, namespace, selector]
        keywords: [kind, namespace, selector]
        variadic: []
        defaults: {namespace: None, selector: ''''''}
        limits:
          required: [kind]
      patch:
        order: [kind, name, namespace, patch]
        keywords: [kind, name, namespace, patch, subresource]
        variadic: []
        defaults: {subresource: ''''''}
        limits:
          required: [kind, name, namespace, patch]
      install_crds:
        order: [definitions]
        keywords: [definitions]
        variadic: []
        defaults: {}
        limits:
          required: [definitions]
      kubectl:
        order: []
        keywords: [stdin]
        variadic: ['*']
        defaults: {stdin: ''''''}
        limits:
          required: []
        before *: 0
  node:
    scope: session
    members:
      hold:
        order: [namespace]
        keywords: [namespace, unschedulable]
        variadic: []
        defaults: {unschedulable: None}
        limits:
          required: [namespace]
      release: &id038
        order: [namespace]
        keywords: [namespace]
        variadic: []
        defaults: {}
        limits:
          required: [namespace]
      hold_deletions: *id038
      release_deletions: *id038
      finish:
        order: [pod, exit_code]
        keywords: [pod, exit_code, reason]
        variadic: []
        defaults: {exit_code: '0', reason: ''''''}
        limits:
          required: [pod]
      fail:
        order: [pod, exit_code]
        keywords: [pod, exit_code, reason]
        variadic: []
        defaults: {exit_code: '1', reason: ''''''}
        limits:
          required: [pod]
      exit_container:
        order: [pod, container, exit_code]
        keywords: [pod, container, exit_code, reason]
        variadic: []
        defaults: {reason: ''''''}
        limits:
          required: [pod, container, exit_code]
  namespace:
    scope: function
    members: {}
flags:
  operator:
    --kubeconfig: &id039
      takes a value: true
      repeats: false
      accepts: ['true', '3', '0.5', any, json, yaml, console, debug, info, error, panic, epoch, millis, nanos, iso8601, rfc3339]
    --config: *id039
    --watch-namespace: *id039
    --feature-gates: *id039
    --reconcile-concurrency:
      takes a value: true
      repeats: false
      accepts: ['3']
    --qps:
      takes a value: true
      repeats: false
      accepts: ['3', '0.5']
    --burst:
      takes a value: true
      repeats: false
      accepts: ['3']
    --use-kubernetes-proxy: &id040
      takes a value: false
      repeats: false
      accepts: ['true']
    --submitter-shell: *id040
    --batch-scheduler: *id039
    --enable-batch-scheduler: *id040
    --enable-leader-election: *id040
    --leader-election-namespace: *id039
    --metrics-addr: *id039
    --health-probe-bind-address: *id039
    --webhook-bind-address: *id039
    --enable-metrics: *id040
    --log-stdout-encoder: *id039
    --log-file-path: *id039
    --log-file-encoder: *id039
    --zap-log-level:
      takes a value: true
      repeats: false
      accepts: ['3', debug, info, error, panic]
    --zap-stacktrace-level:
      takes a value: true
      repeats: false
      accepts: [info, error, panic]
    --zap-devel: *id040
    --zap-encoder:
      takes a value: true
      repeats: false
      accepts: [json, console]
    --zap-time-encoding:
      takes a value: true
      repeats: false
      accepts: [epoch, millis, nanos, iso8601, rfc3339]
    --forced-cluster-upgrade: *id040
  plan:
    --filename:
      takes a value: true
      repeats: true
      accepts: ['true', '3', '0.5', any, json, yaml, console, debug, info, error, panic, epoch, millis, nanos, iso8601, rfc3339]
    --recursive: *id040
    --output:
      takes a value: true
      repeats: false
      accepts: [json, yaml]
    --live: *id040
    --namespace:
      takes a value: true
      repeats: false
      accepts: ['true', '3', any, json, yaml, console, debug, info, error, panic, epoch, millis, nanos, iso8601, rfc3339]
    --all-namespaces: *id040
  dev:
    -h: &id041
      takes a value: false
      default: '''==SUPPRESS=='''
      limits: {}
    --help: *id041
    -f:
      takes a value: true
      default: '[]'
      limits: {}
    --filename:
      takes a value: true
      default: '[]'
      limits: {}
    --pods:
      takes a value: true
      default: '''processes'''
      limits:
        enum: [processes, simulated]
    --until-jobs-finish:
      takes a value: false
      default: 'False'
      limits: {}
exit statuses: {rayreconcile --help: 0, rayreconcile -h: 0, rayreconcile -help: 0, rayreconcile help: 0, rayreconcile --version: 0, rayreconcile -version: 0, rayreconcile version: 0, rayreconcile: 2, rayreconcile absent: 2,
  rayreconcile crds: 0, rayreconcile crds --help: 0, rayreconcile crds --absent: 2, rayreconcile dev --help: 0, rayreconcile dev --absent: 2, rayreconcile dev --pods=absent: 2, rayreconcile dev --pods=simulated -f absent.yaml -- --qps=1: 1,
  rayreconcile operator --help: 0, rayreconcile operator -h: 0, rayreconcile operator --absent: 2, rayreconcile operator --qps=fast: 2, rayreconcile operator -qps: 2, rayreconcile operator --config=absent.yaml: 1,
  rayreconcile operator --feature-gates=Absent=true: 1, rayreconcile plan --help: 0, rayreconcile plan: 2, rayreconcile plan --absent: 2, rayreconcile plan -f absent.yaml: 1, rayreconcile plan -f invalid.yaml: 1,
  rayreconcile plan -f in/valid.yaml: 0, rayreconcile plan -f in -o json: 0, rayreconcile plan -f in -oyaml: 0, rayreconcile plan -R -f in: 0, rayreconcile plan -Rf in: 0, rayreconcile plan -f in -n team: 0,
  rayreconcile plan -f in -A: 2, rayreconcile plan --live -A --kubeconfig=absent.yaml: 1, 'rayreconcile plan -f in -qps 1 --feature-gates=AllAlpha=false,AllBeta=true': 0, rayreconcile plan -f in --batch-scheduler=volcano: 0,
  rayreconcile plan -f in --batch-scheduler=yunikorn: 0, rayreconcile plan -f in --batch-scheduler=kai-scheduler: 0, rayreconcile plan -f in --batch-scheduler=scheduler-plugins: 0}
configuration file:
  fields:
    api_version: {alias: apiVersion, default: '''config.ray.io/v1alpha1'''}
    kind: {alias: kind, default: '''Configuration'''}
    watch_namespace: {alias: watchNamespace, default: ''''''}
    reconcile_concurrency: {alias: reconcileConcurrency, default: '0'}
    qps: {alias: qps, default: None}
    burst: {alias: burst, default: None}
    use_kubernetes_proxy: {alias: useKubernetesProxy, default: 'False'}
    batch_scheduler: {alias: batchScheduler, default: ''''''}
    enable_batch_scheduler: {alias: enableBatchScheduler, default: 'False'}
    delete_ray_job_after_job_finishes: {alias: deleteRayJobAfterJobFinishes, default: 'False'}
    enable_leader_election: {alias: enableLeaderElection, default: 'True'}
    leader_election_namespace: {alias: leaderElectionNamespace, default: ''''''}
    metrics_addr: {alias: metricsAddr, default: ''''''}
    probe_addr: {alias: probeAddr, default: ''''''}
    enable_metrics: {alias: enableMetrics, default: 'False'}
    log_file: {alias: logFile, default: ''''''}
    log_file_encoder: {alias: logFileEncoder, default: ''''''}
    log_stdout_encoder: {alias: logStdoutEncoder, default: ''''''}
    head_sidecar_containers:
      alias: headSidecarContainers
      default: ()
      model: *id005
    worker_sidecar_containers:
      alias: workerSidecarContainers
      default: ()
      model: *id005
    default_container_envs:
      alias: defaultContainerEnvs
      default: ()
      model: *id004
    default_pod_labels: {alias: defaultPodLabels, default: '{}'}
    default_pod_annotations: {alias: defaultPodAnnotations, default: '{}'}
  limits:
    required: []
feature gates:
  RayClusterStatusConditions=true: {}
  RayClusterStatusConditions=false: {ray_cluster_status_conditions: 'False'}
  RayJobDeletionPolicy=true: {}
  RayJobDeletionPolicy=false: {ray_job_deletion_policy: 'False'}
  RayMultiHostIndexing=true: {}
  RayMultiHostIndexing=false: {ray_multi_host_indexing: 'False'}
  RayServiceIncrementalUpgrade=true: {}
  RayServiceIncrementalUpgrade=false: {ray_service_incremental_upgrade: 'False'}
  RayCronJob=true: {ray_cron_job: 'True'}
  RayCronJob=false: {}
  SidecarSubmitterRestart=true: {sidecar_submitter_restart: 'True'}
  SidecarSubmitterRestart=false: {}
  RayClusterMTLS=true: {ray_cluster_mtls: 'True'}
  RayClusterMTLS=false: {}
  RayClusterNetworkPolicy=true: {ray_cluster_network_policy: 'True'}
  RayClusterNetworkPolicy=false: {}
  GCSFaultToleranceEmbeddedStorage=true: {gcs_fault_tolerance_embedded_storage: 'True'}
  GCSFaultToleranceEmbeddedStorage=false: {}
  RayClusterHistoryServer=true: {ray_cluster_history_server: 'True'}
  RayClusterHistoryServer=false: {}
  KubernetesWAS=true: {kubernetes_was: 'True'}
  KubernetesWAS=false: {}
variables:
  HTTP_PROXY: {}
  KUBEBUILDER_ASSETS: {}
  KUBECONFIG: {}
  NO_PROXY: {}
  OTEL_METRIC_EXPORT_INTERVAL: {}
  OTEL_SDK_DISABLED: {}
  TMPDIR: {}
  XDG_CACHE_HOME: {}
  CLUSTER_DOMAIN=true: {cluster_domain: '''true'''}
  CLUSTER_DOMAIN=false: {cluster_domain: '''false'''}
  CLUSTER_DOMAIN=7: {cluster_domain: '''7'''}
  ENABLE_ZERO_DOWNTIME=false: {zero_downtime: 'False'}
  ENABLE_INIT_CONTAINER_INJECTION=false: {init_container_injection: 'False'}
  ENABLE_PROBES_INJECTION=false: {probes_injection: 'False'}
  ENABLE_GCS_FT_REDIS_CLEANUP=false: {redis_cleanup: 'False'}
  ENABLE_RANDOM_POD_DELETE=true: {random_pod_delete: 'True'}
  ENABLE_RAY_HEAD_CLUSTER_IP_SERVICE=true: {head_cluster_ip_service: 'True'}
  ENABLE_DETERMINISTIC_HEAD_POD_NAME=true: {deterministic_head_pod_name: 'True'}
  ENABLE_LOGIN_SHELL=true: {login_shell: 'True'}
  DELETE_RAYJOB_CR_AFTER_JOB_FINISHES=true: {delete_job_after_finish: 'True'}
  RAYJOB_DEPLOYMENT_STATUS_TRANSITION_GRACE_PERIOD_SECONDS=7: {job_transition_grace: datetime.timedelta(seconds=7)}
  RAYJOB_STATUS_CHECK_TIMEOUT_SECONDS=7: {job_status_check_timeout: datetime.timedelta(seconds=7)}
  ENABLE_WEBHOOKS=true: {}
  USE_INGRESS_ON_OPENSHIFT=true: {}
  RAYCLUSTER_DEFAULT_REQUEUE_SECONDS_ENV=7: {}
servers:
  metrics:
    address: :8080
    routes: [/metrics]
  probe:
    address: :8082
    routes: [/healthz, /readyz]
  webhook:
    address: :9443
    routes: [/validate-ray-io-v1-raycluster, /validate-ray-io-v1-rayjob, /validate-ray-io-v1-rayservice]
keys: [app.kubernetes.io/component, app.kubernetes.io/created-by, app.kubernetes.io/name, batch.kubernetes.io/job-name, kai.scheduler/queue, kubectl.kubernetes.io/last-applied-configuration, kubernetes.io/ingress.class,
  kubernetes.io/service-name, kueue.x-k8s.io/multikueue, kueue.x-k8s.io/multikueue-origin, kueue.x-k8s.io/queue-name, ray.io/cluster, ray.io/cronjob-name, ray.io/cronjob-scheduled-timestamp, ray.io/disable-provisioned-head-restart,
  ray.io/enable-serve-service, ray.io/external-storage-namespace, ray.io/ft-enabled, ray.io/gang-scheduling-enabled, ray.io/gcs-ft-deletion-timeout, ray.io/gcs-ft-redis-cleanup-finalizer, ray.io/group,
  ray.io/hash-without-replicas-and-workers-to-delete, ray.io/headless-worker-svc, ray.io/identifier, ray.io/initializing-timeout, ray.io/is-ray-node, ray.io/job-submission-mode, ray.io/kuberay-operator,
  ray.io/kuberay-version, ray.io/node-type, ray.io/num-worker-groups, ray.io/originated-from-cr-name, ray.io/originated-from-crd, ray.io/overwrite-container-cmd, ray.io/priority-class-name, ray.io/rayjob-finalizer,
  ray.io/rayservice-finalizer, ray.io/replica-host-index, ray.io/serve, ray.io/upgrade-strategy-recreate-hash, ray.io/worker-group-replica-index, ray.io/worker-group-replica-name, rayreconcile/auth-mode,
  rayreconcile/cluster-revision, rayreconcile/copied-annotations, rayreconcile/delete-after, rayreconcile/earlier-failures, rayreconcile/fields-from-labels, rayreconcile/head-claim, rayreconcile/head-pinned,
  rayreconcile/job-id-at-creation, rayreconcile/last-written, rayreconcile/passed-on, rayreconcile/planned-count, rayreconcile/pod-failures, rayreconcile/proxy-silent-since, rayreconcile/revision, rayreconcile/serve-config,
  rayreconcile/submitted-to, rayreconcile/tolerated-revisions, scheduling.k8s.io/group-name, scheduling.k8s.io/podgroup-protection, scheduling.x-k8s.io/pod-group, volcano.sh/network-topology-highest-tier-allowed,
  volcano.sh/network-topology-mode, volcano.sh/queue-name, volcano.sh/task-spec, yunikorn.apache.org/app-id, yunikorn.apache.org/queue, yunikorn.apache.org/task-group-name, yunikorn.apache.org/task-groups]
crds:
  rayclusters.ray.io:
    scope: Namespaced
    names:
      kind: RayCluster
      listKind: RayClusterList
      singular: raycluster
      plural: rayclusters
      categories: [all]
    versions:
      v1:
        served: true
        subresources:
          status: {}
        schema:
          type: object
          fields:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec: &id110
              type: object
              fields:
                headGroupSpec:
                  type: object
                  fields:
                    template: &id088
                      type: object
                      fields:
                        metadata: &id081
                          type: object
                          fields:
                            name: {type: string}
                            namespace: {type: string}
                            labels: &id042
                              type: object
                              additionalProperties: {type: string}
                            annotations: *id042
                            finalizers:
                              type: array
                              items: {type: string}
                        spec:
                          type: object
                          fields:
                            activeDeadlineSeconds:
                              type: integer
                              limits: {format: int64}
                            affinity:
                              type: object
                              fields:
                                nodeAffinity:
                                  type: object
                                  fields:
                                    preferredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items:
                                        type: object
                                        fields:
                                          preference: &id044
                                            type: object
                                            fields:
                                              matchExpressions: &id043
                                                type: array
                                                items:
                                                  type: object
                                                  fields:
                                                    key: {type: string}
                                                    operator: {type: string}
                                                    values: &id045
                                                      type: array
                                                      items: {type: string}
                                                      limits: {x-kubernetes-list-type: atomic}
                                                  limits:
                                                    required: [key, operator]
                                                limits: {x-kubernetes-list-type: atomic}
                                              matchFields: *id043
                                            limits: {x-kubernetes-map-type: atomic}
                                          weight:
                                            type: integer
                                            limits: {format: int32}
                                        limits:
                                          required: [preference, weight]
                                      limits: {x-kubernetes-list-type: atomic}
                                    requiredDuringSchedulingIgnoredDuringExecution:
                                      type: object
                                      fields:
                                        nodeSelectorTerms:
                                          type: array
                                          items: *id044
                                          limits: {x-kubernetes-list-type: atomic}
                                      limits:
                                        required: [nodeSelectorTerms]
                                        x-kubernetes-map-type: atomic
                                podAffinity: &id048
                                  type: object
                                  fields:
                                    preferredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items:
                                        type: object
                                        fields:
                                          podAffinityTerm: &id047
                                            type: object
                                            fields:
                                              labelSelector: &id046
                                                type: object
                                                fields:
                                                  matchExpressions: *id043
                                                  matchLabels: *id042
                                                limits: {x-kubernetes-map-type: atomic}
                                              matchLabelKeys: *id045
                                              mismatchLabelKeys: *id045
                                              namespaceSelector: *id046
                                              namespaces: *id045
                                              topologyKey: {type: string}
                                            limits:
                                              required: [topologyKey]
                                          weight:
                                            type: integer
                                            limits: {format: int32}
                                        limits:
                                          required: [podAffinityTerm, weight]
                                      limits: {x-kubernetes-list-type: atomic}
                                    requiredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items: *id047
                                      limits: {x-kubernetes-list-type: atomic}
                                podAntiAffinity: *id048
                            automountServiceAccountToken: {type: boolean}
                            containers: &id072
                              type: array
                              items:
                                type: object
                                fields:
                                  args: *id045
                                  command: *id045
                                  env: &id062
                                    type: array
                                    items: &id090
                                      type: object
                                      fields:
                                        name: {type: string}
                                        value: {type: string}
                                        valueFrom: &id093
                                          type: object
                                          fields:
                                            configMapKeyRef: &id049
                                              type: object
                                              fields:
                                                key: {type: string}
                                                name: &id050
                                                  type: string
                                                  default: '""'
                                                  limits: {defaulted: true}
                                                optional: {type: boolean}
                                              limits:
                                                required: [key]
                                                x-kubernetes-map-type: atomic
                                            fieldRef: &id079
                                              type: object
                                              fields:
                                                apiVersion: {type: string}
                                                fieldPath: {type: string}
                                              limits:
                                                required: [fieldPath]
                                                x-kubernetes-map-type: atomic
                                            fileKeyRef:
                                              type: object
                                              fields:
                                                key: {type: string}
                                                optional: &id077
                                                  type: boolean
                                                  default: 'false'
                                                  limits: {defaulted: true}
                                                path: {type: string}
                                                volumeName: {type: string}
                                              limits:
                                                required: [key, path, volumeName]
                                                x-kubernetes-map-type: atomic
                                            resourceFieldRef: &id080
                                              type: object
                                              fields:
                                                containerName: {type: string}
                                                divisor: &id059
                                                  limits:
                                                    anyOf:
                                                    - {type: integer}
                                                    - {type: string}
                                                    x-kubernetes-int-or-string: true
                                                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                resource: {type: string}
                                              limits:
                                                required: [resource]
                                                x-kubernetes-map-type: atomic
                                            secretKeyRef: *id049
                                      limits:
                                        required: [name]
                                    limits: &id058
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [name]
                                  envFrom: &id063
                                    type: array
                                    items: &id091
                                      type: object
                                      fields:
                                        configMapRef: &id051
                                          type: object
                                          fields:
                                            name: *id050
                                            optional: {type: boolean}
                                          limits: {x-kubernetes-map-type: atomic}
                                        prefix: {type: string}
                                        secretRef: *id051
                                    limits: {x-kubernetes-list-type: atomic}
                                  image: {type: string}
                                  imagePullPolicy: {type: string}
                                  lifecycle: &id064
                                    type: object
                                    fields:
                                      postStart: &id053
                                        type: object
                                        fields:
                                          exec: &id054
                                            type: object
                                            fields:
                                              command: *id045
                                          httpGet: &id055
                                            type: object
                                            fields:
                                              host: {type: string}
                                              httpHeaders: &id075
                                                type: array
                                                items:
                                                  type: object
                                                  fields:
                                                    name: {type: string}
                                                    value: {type: string}
                                                  limits:
                                                    required: [name, value]
                                                limits: {x-kubernetes-list-type: atomic}
                                              path: {type: string}
                                              port: &id052
                                                limits:
                                                  anyOf:
                                                  - {type: integer}
                                                  - {type: string}
                                                  x-kubernetes-int-or-string: true
                                              scheme: {type: string}
                                            limits:
                                              required: [port]
                                          sleep:
                                            type: object
                                            fields:
                                              seconds:
                                                type: integer
                                                limits: {format: int64}
                                            limits:
                                              required: [seconds]
                                          tcpSocket: &id056
                                            type: object
                                            fields:
                                              host: {type: string}
                                              port: *id052
                                            limits:
                                              required: [port]
                                      preStop: *id053
                                      stopSignal: {type: string}
                                  livenessProbe: &id057
                                    type: object
                                    fields:
                                      exec: *id054
                                      failureThreshold:
                                        type: integer
                                        limits: {format: int32}
                                      grpc:
                                        type: object
                                        fields:
                                          port:
                                            type: integer
                                            limits: {format: int32}
                                          service: *id050
                                        limits:
                                          required: [port]
                                      httpGet: *id055
                                      initialDelaySeconds:
                                        type: integer
                                        limits: {format: int32}
                                      periodSeconds:
                                        type: integer
                                        limits: {format: int32}
                                      successThreshold:
                                        type: integer
                                        limits: {format: int32}
                                      tcpSocket: *id056
                                      terminationGracePeriodSeconds:
                                        type: integer
                                        limits: {format: int64}
                                      timeoutSeconds:
                                        type: integer
                                        limits: {format: int32}
                                  name: {type: string}
                                  ports: &id065
                                    type: array
                                    items:
                                      type: object
                                      fields:
                                        containerPort:
                                          type: integer
                                          limits: {format: int32}
                                        hostIP: {type: string}
                                        hostPort:
                                          type: integer
                                          limits: {format: int32}
                                        name: {type: string}
                                        protocol: &id085
                                          type: string
                                          default: '"TCP"'
                                          limits: {defaulted: true}
                                      limits:
                                        required: [containerPort]
                                    limits:
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [containerPort, protocol]
                                  readinessProbe: *id057
                                  resizePolicy: &id066
                                    type: array
                                    items:
                                      type: object
                                      fields:
                                        resourceName: {type: string}
                                        restartPolicy: {type: string}
                                      limits:
                                        required: [resourceName, restartPolicy]
                                    limits: {x-kubernetes-list-type: atomic}
                                  resources: &id067
                                    type: object
                                    fields:
                                      claims:
                                        type: array
                                        items:
                                          type: object
                                          fields:
                                            name: {type: string}
                                            request: {type: string}
                                          limits:
                                            required: [name]
                                        limits: *id058
                                      limits: &id060
                                        type: object
                                        additionalProperties: *id059
                                      requests: *id060
                                  restartPolicy: {type: string}
                                  restartPolicyRules: &id068
                                    type: array
                                    items:
                                      type: object
                                      fields:
                                        action: {type: string}
                                        exitCodes:
                                          type: object
                                          fields:
                                            operator: {type: string}
                                            values:
                                              type: array
                                              items:
                                                type: integer
                                                limits: {format: int32}
                                              limits: {x-kubernetes-list-type: set}
                                          limits:
                                            required: [operator]
                                      limits:
                                        required: [action]
                                    limits: {x-kubernetes-list-type: atomic}
                                  securityContext: &id069
                                    type: object
                                    fields:
                                      allowPrivilegeEscalation: {type: boolean}
                                      appArmorProfile: &id061
                                        type: object
                                        fields:
                                          localhostProfile: {type: string}
                                          type: {type: string}
                                        limits:
                                          required: [type]
                                      capabilities:
                                        type: object
                                        fields:
                                          add: *id045
                                          drop: *id045
                                      privileged: {type: boolean}
                                      procMount: {type: string}
                                      readOnlyRootFilesystem: {type: boolean}
                                      runAsGroup:
                                        type: integer
                                        limits: {format: int64}
                                      runAsNonRoot: {type: boolean}
                                      runAsUser:
                                        type: integer
                                        limits: {format: int64}
                                      seLinuxOptions: &id074
                                        type: object
                                        fields:
                                          level: {type: string}
                                          role: {type: string}
                                          type: {type: string}
                                          user: {type: string}
                                      seccompProfile: *id061
                                      windowsOptions: &id076
                                        type: object
                                        fields:
                                          gmsaCredentialSpec: {type: string}
                                          gmsaCredentialSpecName: {type: string}
                                          hostProcess: {type: boolean}
                                          runAsUserName: {type: string}
                                  startupProbe: *id057
                                  stdin: {type: boolean}
                                  stdinOnce: {type: boolean}
                                  terminationMessagePath: {type: string}
                                  terminationMessagePolicy: {type: string}
                                  tty: {type: boolean}
                                  volumeDevices: &id070
                                    type: array
                                    items:
                                      type: object
                                      fields:
                                        devicePath: {type: string}
                                        name: {type: string}
                                      limits:
                                        required: [devicePath, name]
                                    limits:
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [devicePath]
                                  volumeMounts: &id071
                                    type: array
                                    items: &id092
                                      type: object
                                      fields:
                                        mountPath: {type: string}
                                        mountPropagation: {type: string}
                                        name: {type: string}
                                        readOnly: {type: boolean}
                                        recursiveReadOnly: {type: string}
                                        subPath: {type: string}
                                        subPathExpr: {type: string}
                                      limits:
                                        required: [mountPath, name]
                                    limits:
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [mountPath]
                                  workingDir: {type: string}
                                limits:
                                  required: [name]
                              limits: *id058
                            dnsConfig:
                              type: object
                              fields:
                                nameservers: *id045
                                options:
                                  type: array
                                  items:
                                    type: object
                                    fields:
                                      name: {type: string}
                                      value: {type: string}
                                  limits: {x-kubernetes-list-type: atomic}
                                searches: *id045
                            dnsPolicy: {type: string}
                            enableServiceLinks: {type: boolean}
                            ephemeralContainers:
                              type: array
                              items:
                                type: object
                                fields:
                                  args: *id045
                                  command: *id045
                                  env: *id062
                                  envFrom: *id063
                                  image: {type: string}
                                  imagePullPolicy: {type: string}
                                  lifecycle: *id064
                                  livenessProbe: *id057
                                  name: {type: string}
                                  ports: *id065
                                  readinessProbe: *id057
                                  resizePolicy: *id066
                                  resources: *id067
                                  restartPolicy: {type: string}
                                  restartPolicyRules: *id068
                                  securityContext: *id069
                                  startupProbe: *id057
                                  stdin: {type: boolean}
                                  stdinOnce: {type: boolean}
                                  targetContainerName: {type: string}
                                  terminationMessagePath: {type: string}
                                  terminationMessagePolicy: {type: string}
                                  tty: {type: boolean}
                                  volumeDevices: *id070
                                  volumeMounts: *id071
                                  workingDir: {type: string}
                                limits:
                                  required: [name]
                              limits: *id058
                            hostAliases:
                              type: array
                              items:
                                type: object
                                fields:
                                  hostnames: *id045
                                  ip: {type: string}
                                limits:
                                  required: [ip]
                              limits:
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys: [ip]
                            hostIPC: {type: boolean}
                            hostNetwork: {type: boolean}
                            hostPID: {type: boolean}
                            hostUsers: {type: boolean}
                            hostname: {type: string}
                            hostnameOverride: {type: string}
                            imagePullSecrets:
                              type: array
                              items: &id078
                                type: object
                                fields:
                                  name: *id050
                                limits: {x-kubernetes-map-type: atomic}
                              limits: *id058
                            initContainers: *id072
                            nodeName: {type: string}
                            nodeSelector: &id086
                              type: object
                              additionalProperties: {type: string}
                              limits: {x-kubernetes-map-type: atomic}
                            os: &id073
                              type: object
                              fields:
                                name: {type: string}
                              limits:
                                required: [name]
                            overhead: *id060
                            preemptionPolicy: {type: string}
                            priority:
                              type: integer
                              limits: {format: int32}
                            priorityClassName: {type: string}
                            readinessGates:
                              type: array
                              items:
                                type: object
                                fields:
                                  conditionType: {type: string}
                                limits:
                                  required: [conditionType]
                              limits: {x-kubernetes-list-type: atomic}
                            resourceClaims:
                              type: array
                              items:
                                type: object
                                fields:
                                  name: {type: string}
                                  resourceClaimName: {type: string}
                                  resourceClaimTemplateName: {type: string}
                                limits:
                                  required: [name]
                              limits: *id058
                            resources: *id067
                            restartPolicy: {type: string}
                            runtimeClassName: {type: string}
                            schedulerName: {type: string}
                            schedulingGates:
                              type: array
                              items: *id073
                              limits: *id058
                            schedulingGroup:
                              type: object
                              fields:
                                podGroupName: {type: string}
                            securityContext:
                              type: object
                              fields:
                                appArmorProfile: *id061
                                fsGroup:
                                  type: integer
                                  limits: {format: int64}
                                fsGroupChangePolicy: {type: string}
                                runAsGroup:
                                  type: integer
                                  limits: {format: int64}
                                runAsNonRoot: {type: boolean}
                                runAsUser:
                                  type: integer
                                  limits: {format: int64}
                                seLinuxChangePolicy: {type: string}
                                seLinuxOptions: *id074
                                seccompProfile: *id061
                                supplementalGroups:
                                  type: array
                                  items:
                                    type: integer
                                    limits: {format: int64}
                                  limits: {x-kubernetes-list-type: atomic}
                                supplementalGroupsPolicy: {type: string}
                                sysctls: *id075
                                windowsOptions: *id076
                            serviceAccount: {type: string}
                            serviceAccountName: {type: string}
                            setHostnameAsFQDN: {type: boolean}
                            shareProcessNamespace: {type: boolean}
                            subdomain: {type: string}
                            terminationGracePeriodSeconds:
                              type: integer
                              limits: {format: int64}
                            tolerations:
                              type: array
                              items:
                                type: object
                                fields:
                                  effect: {type: string}
                                  key: {type: string}
                                  operator: {type: string}
                                  tolerationSeconds:
                                    type: integer
                                    limits: {format: int64}
                                  value: {type: string}
                              limits: {x-kubernetes-list-type: atomic}
                            topologySpreadConstraints:
                              type: array
                              items:
                                type: object
                                fields:
                                  labelSelector: *id046
                                  matchLabelKeys: *id045
                                  maxSkew:
                                    type: integer
                                    limits: {format: int32}
                                  minDomains:
                                    type: integer
                                    limits: {format: int32}
                                  nodeAffinityPolicy: {type: string}
                                  nodeTaintsPolicy: {type: string}
                                  topologyKey: {type: string}
                                  whenUnsatisfiable: {type: string}
                                limits:
                                  required: [maxSkew, topologyKey, whenUnsatisfiable]
                              limits:
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys: [topologyKey, whenUnsatisfiable]
                            volumes:
                              type: array
                              items:
                                type: object
                                fields:
                                  awsElasticBlockStore:
                                    type: object
                                    fields:
                                      fsType: {type: string}
                                      partition:
                                        type: integer
                                        limits: {format: int32}
                                      readOnly: {type: boolean}
                                      volumeID: {type: string}
                                    limits:
                                      required: [volumeID]
                                  azureDisk:
                                    type: object
                                    fields:
                                      cachingMode: {type: string}
                                      diskName: {type: string}
                                      diskURI: {type: string}
                                      fsType:
                                        type: string
                                        default: '"ext4"'
                                        limits: {defaulted: true}
                                      kind: {type: string}
                                      readOnly: *id077
                                    limits:
                                      required: [diskName, diskURI]
                                  azureFile:
                                    type: object
                                    fields:
                                      readOnly: {type: boolean}
                                      secretName: {type: string}
                                      shareName: {type: string}
                                    limits:
                                      required: [secretName, shareName]
                                  cephfs:
                                    type: object
                                    fields:
                                      monitors: *id045
                                      path: {type: string}
                                      readOnly: {type: boolean}
                                      secretFile: {type: string}
                                      secretRef: *id078
                                      user: {type: string}
                                    limits:
                                      required: [monitors]
                                  cinder:
                                    type: object
                                    fields:
                                      fsType: {type: string}
                                      readOnly: {type: boolean}
                                      secretRef: *id078
                                      volumeID: {type: string}
                                    limits:
                                      required: [volumeID]
                                  configMap:
                                    type: object
                                    fields:
                                      defaultMode:
                                        type: integer
                                        limits: {format: int32}
                                      items: &id082
                                        type: array
                                        items:
                                          type: object
                                          fields:
                                            key: {type: string}
                                            mode:
                                              type: integer
                                              limits: {format: int32}
                                            path: {type: string}
                                          limits:
                                            required: [key, path]
                                        limits: {x-kubernetes-list-type: atomic}
                                      name: *id050
                                      optional: {type: boolean}
                                    limits: {x-kubernetes-map-type: atomic}
                                  csi:
                                    type: object
                                    fields:
                                      driver: {type: string}
                                      fsType: {type: string}
                                      nodePublishSecretRef: *id078
                                      readOnly: {type: boolean}
                                      volumeAttributes: *id042
                                    limits:
                                      required: [driver]
                                  downwardAPI:
                                    type: object
                                    fields:
                                      defaultMode:
                                        type: integer
                                        limits: {format: int32}
                                      items: &id083
                                        type: array
                                        items:
                                          type: object
                                          fields:
                                            fieldRef: *id079
                                            mode:
                                              type: integer
                                              limits: {format: int32}
                                            path: {type: string}
                                            resourceFieldRef: *id080
                                          limits:
                                            required: [path]
                                        limits: {x-kubernetes-list-type: atomic}
                                  emptyDir:
                                    type: object
                                    fields:
                                      medium: {type: string}
                                      sizeLimit: *id059
                                  ephemeral:
                                    type: object
                                    fields:
                                      volumeClaimTemplate:
                                        type: object
                                        fields:
                                          metadata: *id081
                                          spec:
                                            type: object
                                            fields:
                                              accessModes: *id045
                                              dataSource:
                                                type: object
                                                fields:
                                                  apiGroup: {type: string}
                                                  kind: {type: string}
                                                  name: {type: string}
                                                limits:
                                                  required: [kind, name]
                                                  x-kubernetes-map-type: atomic
                                              dataSourceRef:
                                                type: object
                                                fields:
                                                  apiGroup: {type: string}
                                                  kind: {type: string}
                                                  name: {type: string}
                                                  namespace: {type: string}
                                                limits:
                                                  required: [kind, name]
                                              resources:
                                                type: object
                                                fields:
                                                  limits: *id060
                                                  requests: *id060
                                              selector: *id046
                                              storageClassName: {type: string}
                                              volumeAttributesClassName: {type: string}
                                              volumeMode: {type: string}
                                              volumeName: {type: string}
                                        limits:
                                          required: [spec]
                                  fc:
                                    type: object
                                    fields:
                                      fsType: {type: string}
                                      lun:
                                        type: integer
                                        limits: {format: int32}
                                      readOnly: {type: boolean}
                                      targetWWNs: *id045
                                      wwids: *id045
                                  flexVolume:
                                    type: object
                                    fields:
                                      driver: {type: string}
                                      fsType: {type: string}
                                      options: *id042
                                      readOnly: {type: boolean}
                                      secretRef: *id078
                                    limits:
                                      required: [driver]
                                  flocker:
                                    type: object
                                    fields:
                                      datasetName: {type: string}
                                      datasetUUID: {type: string}
                                  gcePersistentDisk:
                                    type: object
                                    fields:
                                      fsType: {type: string}
                                      partition:
                                        type: integer
                                        limits: {format: int32}
                                      pdName: {type: string}
                                      readOnly: {type: boolean}
                                    limits:
                                      required: [pdName]
                                  gitRepo:
                                    type: object
                                    fields:
                                      directory: {type: string}
                                      repository: {type: string}
                                      revision: {type: string}
                                    limits:
                                      required: [repository]
                                  glusterfs:
                                    type: object
                                    fields:
                                      endpoints: {type: string}
                                      path: {type: string}
                                      readOnly: {type: boolean}
                                    limits:
                                      required: [endpoints, path]
                                  hostPath:
                                    type: object
                                    fields:
                                      path: {type: string}
                                      type: {type: string}
                                    limits:
                                      required: [path]
                                  image:
                                    type: object
                                    fields:
                                      pullPolicy: {type: string}
                                      reference: {type: string}
                                  iscsi:
                                    type: object
                                    fields:
                                      chapAuthDiscovery: {type: boolean}
                                      chapAuthSession: {type: boolean}
                                      fsType: {type: string}
                                      initiatorName: {type: string}
                                      iqn: {type: string}
                                      iscsiInterface:
                                        type: string
                                        default: '"default"'
                                        limits: {defaulted: true}
                                      lun:
                                        type: integer
                                        limits: {format: int32}
                                      portals: *id045
                                      readOnly: {type: boolean}
                                      secretRef: *id078
                                      targetPortal: {type: string}
                                    limits:
                                      required: [iqn, lun, targetPortal]
                                  name: {type: string}
                                  nfs:
                                    type: object
                                    fields:
                                      path: {type: string}
                                      readOnly: {type: boolean}
                                      server: {type: string}
                                    limits:
                                      required: [path, server]
                                  persistentVolumeClaim:
                                    type: object
                                    fields:
                                      claimName: {type: string}
                                      readOnly: {type: boolean}
                                    limits:
                                      required: [claimName]
                                  photonPersistentDisk:
                                    type: object
                                    fields:
                                      fsType: {type: string}
                                      pdID: {type: string}
                                    limits:
                                      required: [pdID]
                                  portworxVolume:
                                    type: object
                                    fields:
                                      fsType: {type: string}
                                      readOnly: {type: boolean}
                                      volumeID: {type: string}
                                    limits:
                                      required: [volumeID]
                                  projected:
                                    type: object
                                    fields:
                                      defaultMode:
                                        type: integer
                                        limits: {format: int32}
                                      sources:
                                        type: array
                                        items:
                                          type: object
                                          fields:
                                            clusterTrustBundle:
                                              type: object
                                              fields:
                                                labelSelector: *id046
                                                name: {type: string}
                                                optional: {type: boolean}
                                                path: {type: string}
                                                signerName: {type: string}
                                              limits:
                                                required: [path]
                                            configMap: &id084
                                              type: object
                                              fields:
                                                items: *id082
                                                name: *id050
                                                optional: {type: boolean}
                                              limits: {x-kubernetes-map-type: atomic}
                                            downwardAPI:
                                              type: object
                                              fields:
                                                items: *id083
                                            podCertificate:
                                              type: object
                                              fields:
                                                certificateChainPath: {type: string}
                                                credentialBundlePath: {type: string}
                                                keyPath: {type: string}
                                                keyType: {type: string}
                                                maxExpirationSeconds:
                                                  type: integer
                                                  limits: {format: int32}
                                                signerName: {type: string}
                                                userAnnotations: *id042
                                              limits:
                                                required: [keyType, signerName]
                                            secret: *id084
                                            serviceAccountToken:
                                              type: object
                                              fields:
                                                audience: {type: string}
                                                expirationSeconds:
                                                  type: integer
                                                  limits: {format: int64}
                                                path: {type: string}
                                              limits:
                                                required: [path]
                                        limits: {x-kubernetes-list-type: atomic}
                                  quobyte:
                                    type: object
                                    fields:
                                      group: {type: string}
                                      readOnly: {type: boolean}
                                      registry: {type: string}
                                      tenant: {type: string}
                                      user: {type: string}
                                      volume: {type: string}
                                    limits:
                                      required: [registry, volume]
                                  rbd:
                                    type: object
                                    fields:
                                      fsType: {type: string}
                                      image: {type: string}
                                      keyring:
                                        type: string
                                        default: '"/etc/ceph/keyring"'
                                        limits: {defaulted: true}
                                      monitors: *id045
                                      pool:
                                        type: string
                                        default: '"rbd"'
                                        limits: {defaulted: true}
                                      readOnly: {type: boolean}
                                      secretRef: *id078
                                      user:
                                        type: string
                                        default: '"admin"'
                                        limits: {defaulted: true}
                                    limits:
                                      required: [image, monitors]
                                  scaleIO:
                                    type: object
                                    fields:
                                      fsType:
                                        type: string
                                        default: '"xfs"'
                                        limits: {defaulted: true}
                                      gateway: {type: string}
                                      protectionDomain: {type: string}
                                      readOnly: {type: boolean}
                                      secretRef: *id078
                                      sslEnabled: {type: boolean}
                                      storageMode:
                                        type: string
                                        default: '"ThinProvisioned"'
                                        limits: {defaulted: true}
                                      storagePool: {type: string}
                                      system: {type: string}
                                      volumeName: {type: string}
                                    limits:
                                      required: [gateway, secretRef, system]
                                  secret:
                                    type: object
                                    fields:
                                      defaultMode:
                                        type: integer
                                        limits: {format: int32}
                                      items: *id082
                                      optional: {type: boolean}
                                      secretName: {type: string}
                                  storageos:
                                    type: object
                                    fields:
                                      fsType: {type: string}
                                      readOnly: {type: boolean}
                                      secretRef: *id078
                                      volumeName: {type: string}
                                      volumeNamespace: {type: string}
                                  vsphereVolume:
                                    type: object
                                    fields:
                                      fsType: {type: string}
                                      storagePolicyID: {type: string}
                                      storagePolicyName: {type: string}
                                      volumePath: {type: string}
                                    limits:
                                      required: [volumePath]
                                limits:
                                  required: [name]
                              limits: *id058
                          limits:
                            required: [containers]
                    rayStartParams: *id042
                    resources: *id042
                    labels: *id042
                    serviceType: {type: string}
                    headService: &id106
                      type: object
                      fields:
                        apiVersion: {type: string}
                        kind: {type: string}
                        metadata: *id081
                        spec:
                          type: object
                          fields:
                            allocateLoadBalancerNodePorts: {type: boolean}
                            clusterIP: {type: string}
                            clusterIPs: *id045
                            externalIPs: *id045
                            externalName: {type: string}
                            externalTrafficPolicy: {type: string}
                            healthCheckNodePort:
                              type: integer
                              limits: {format: int32}
                            internalTrafficPolicy: {type: string}
                            ipFamilies: *id045
                            ipFamilyPolicy: {type: string}
                            loadBalancerClass: {type: string}
                            loadBalancerIP: {type: string}
                            loadBalancerSourceRanges: *id045
                            ports:
                              type: array
                              items:
                                type: object
                                fields:
                                  appProtocol: {type: string}
                                  name: {type: string}
                                  nodePort:
                                    type: integer
                                    limits: {format: int32}
                                  port:
                                    type: integer
                                    limits: {format: int32}
                                  protocol: *id085
                                  targetPort: *id052
                                limits:
                                  required: [port]
                              limits:
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys: [port, protocol]
                            publishNotReadyAddresses: {type: boolean}
                            selector: *id086
                            sessionAffinity: {type: string}
                            sessionAffinityConfig:
                              type: object
                              fields:
                                clientIP:
                                  type: object
                                  fields:
                                    timeoutSeconds:
                                      type: integer
                                      limits: {format: int32}
                            trafficDistribution: {type: string}
                            type: {type: string}
                        status:
                          type: object
                          fields:
                            conditions: &id102
                              type: array
                              items:
                                type: object
                                fields:
                                  lastTransitionTime:
                                    type: string
                                    limits: {format: date-time}
                                  message:
                                    type: string
                                    limits: {maxLength: 32768}
                                  observedGeneration:
                                    type: integer
                                    limits: {format: int64, minimum: 0}
                                  reason:
                                    type: string
                                    limits: {minLength: 1, maxLength: 1024, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'}
                                  status:
                                    type: string
                                    limits:
                                      enum: ['True', 'False', Unknown]
                                  type: &id087
                                    type: string
                                    limits: {maxLength: 316, pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$'}
                                limits:
                                  required: [lastTransitionTime, message, reason, status, type]
                              limits:
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys: [type]
                            loadBalancer:
                              type: object
                              fields:
                                ingress:
                                  type: array
                                  items:
                                    type: object
                                    fields:
                                      hostname: {type: string}
                                      ip: {type: string}
                                      ipMode: {type: string}
                                      ports:
                                        type: array
                                        items:
                                          type: object
                                          fields:
                                            error: *id087
                                            port:
                                              type: integer
                                              limits: {format: int32}
                                            protocol: {type: string}
                                          limits:
                                            required: [error, port, protocol]
                                        limits: {x-kubernetes-list-type: atomic}
                                  limits: {x-kubernetes-list-type: atomic}
                    enableIngress: {type: boolean}
                    ingressOptions:
                      type: object
                      fields:
                        host: {type: string}
                        path: {type: string}
                        pathType:
                          type: string
                          limits:
                            enum: [Exact, Prefix, ImplementationSpecific]
                        tls:
                          type: array
                          items:
                            type: object
                            fields:
                              hosts: *id045
                              secretName: {type: string}
                  limits:
                    required: [template]
                workerGroupSpecs:
                  type: array
                  items:
                    type: object
                    fields:
                      template: *id088
                      rayStartParams: *id042
                      resources: *id042
                      labels: *id042
                      groupName: {type: string}
                      replicas:
                        type: integer
                        limits: {format: int32}
                      minReplicas: &id089
                        type: integer
                        default: '0'
                        limits: {format: int32, defaulted: true}
                      maxReplicas: &id107
                        type: integer
                        default: '2147483647'
                        limits: {format: int32, defaulted: true}
                      numOfHosts:
                        type: integer
                        default: '1'
                        limits: {format: int32, defaulted: true}
                      idleTimeoutSeconds:
                        type: integer
                        limits: {format: int32}
                      priority: *id089
                      scaleStrategy: &id108
                        type: object
                        fields:
                          workersToDelete:
                            type: array
                            items: {type: string}
                      suspend: {type: boolean}
                    limits:
                      required: [groupName, maxReplicas, minReplicas, template]
                  limits: &id101
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys: [groupName]
                rayVersion: {type: string}
                suspend: {type: boolean}
                managedBy: &id113
                  type: string
                  limits:
                    x-kubernetes-validations: [self == oldSelf, 'self in [''ray.io/kuberay-operator'', ''kueue.x-k8s.io/multikueue'']']
                enableInTreeAutoscaling: {type: boolean}
                autoscalerOptions:
                  type: object
                  fields:
                    version:
                      type: string
                      limits:
                        enum: [v1, v2]
                    idleTimeoutSeconds:
                      type: integer
                      limits: {format: int32}
                    upscalingMode: &id104
                      type: string
                      limits:
                        enum: [Default, Aggressive, Conservative]
                    image: {type: string}
                    imagePullPolicy: {type: string}
                    command:
                      type: array
                      items: {type: string}
                    args:
                      type: array
                      items: {type: string}
                    env: &id095
                      type: array
                      items: *id090
                    envFrom: &id103
                      type: array
                      items: *id091
                    resources: *id067
                    securityContext: *id069
                    volumeMounts: &id105
                      type: array
                      items: *id092
                headServiceAnnotations: *id042
                authOptions:
                  type: object
                  fields:
                    mode:
                      type: string
                      limits:
                        enum: [disabled, token]
                    secretName: {type: string}
                    enableK8sTokenAuth: {type: boolean}
                gcsFaultToleranceOptions:
                  type: object
                  fields:
                    backend:
                      type: string
                      limits:
                        enum: [redis, rocksdb]
                        x-kubernetes-validations: [self == oldSelf]
                    redisAddress: {type: string}
                    redisUsername: &id094
                      type: object
                      fields:
                        value: {type: string}
                        valueFrom: *id093
                    redisPassword: *id094
                    externalStorageNamespace: {type: string}
                    storage:
                      type: object
                      fields:
                        claimName: {type: string}
                        size: *id059
                        storageClassName: {type: string}
                        accessModes:
                          type: array
                          items: {type: string}
                        subPath: {type: string}
                        deletionPolicy:
                          type: string
                          limits:
                            enum: [DeleteWithCluster, Retain]
                upgradeStrategy:
                  type: object
                  fields:
                    type:
                      type: string
                      limits:
                        enum: [Recreate, None]
                historyServerOptions:
                  type: object
                  fields:
                    collectorOptions:
                      type: object
                      fields:
                        image: {type: string}
                        imagePullPolicy: {type: string}
                        env: *id095
                        resources: *id067
                tlsOptions:
                  type: object
                  fields:
                    enabled: {type: boolean}
                networkPolicy:
                  type: object
                  fields:
                    mode:
                      type: string
                      default: '"DenyAll"'
                      limits:
                        enum: [DenyAll, DenyAllIngress, DenyAllEgress]
                        defaulted: true
                    head: &id098
                      type: object
                      fields:
                        ingressRules: &id099
                          type: array
                          items:
                            type: object
                            fields:
                              from: &id097
                                type: array
                                items:
                                  type: object
                                  fields:
                                    ipBlock:
                                      type: object
                                      fields:
                                        cidr: {type: string}
                                        except: *id045
                                      limits:
                                        required: [cidr]
                                    namespaceSelector: *id046
                                    podSelector: *id046
                                limits: {x-kubernetes-list-type: atomic}
                              ports: &id096
                                type: array
                                items:
                                  type: object
                                  fields:
                                    endPort:
                                      type: integer
                                      limits: {format: int32}
                                    port: *id052
                                    protocol: {type: string}
                                limits: {x-kubernetes-list-type: atomic}
                        egressRules: &id100
                          type: array
                          items:
                            type: object
                            fields:
                              ports: *id096
                              to: *id097
                    worker: *id098
                    workerGroups:
                      type: array
                      items:
                        type: object
                        fields:
                          ingressRules: *id099
                          egressRules: *id100
                          groupName: {type: string}
                        limits:
                          required: [groupName]
                      limits: *id101
              limits:
                required: [headGroupSpec]
            status: &id114
              type: object
              fields:
                state: {type: string}
                reason: {type: string}
                conditions: *id102
                head:
                  type: object
                  fields:
                    podName: {type: string}
                    podIP: {type: string}
                    serviceName: {type: string}
                    serviceIP: {type: string}
                endpoints: *id042
                desiredWorkerReplicas:
                  type: integer
                  limits: {format: int32}
                minWorkerReplicas:
                  type: integer
                  limits: {format: int32}
                maxWorkerReplicas:
                  type: integer
                  limits: {format: int32}
                availableWorkerReplicas:
                  type: integer
                  limits: {format: int32}
                readyWorkerReplicas:
                  type: integer
                  limits: {format: int32}
                desiredCPU: *id059
                desiredMemory: *id059
                desiredGPU: *id059
                desiredTPU: *id059
                totalResources: *id060
                groupReplicas:
                  type: object
                  additionalProperties:
                    type: integer
                    limits: {format: int32}
                stateTransitionTimes:
                  type: object
                  additionalProperties:
                    type: string
                    limits: {format: date-time}
                lastUpdateTime: &id109
                  type: string
                  nullable: true
                  limits: {format: date-time}
                observedGeneration:
                  type: integer
                  limits: {format: int64}
      v1alpha1:
        served: true
        subresources:
          status: {}
        schema:
          type: object
          fields:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec: &id115
              type: object
              fields:
                enableInTreeAutoscaling: {type: boolean}
                headServiceAnnotations: *id042
                rayVersion: {type: string}
                suspend: {type: boolean}
                autoscalerOptions:
                  type: object
                  fields:
                    env: *id095
                    envFrom: *id103
                    idleTimeoutSeconds:
                      type: integer
                      limits: {format: int32}
                    image: {type: string}
                    imagePullPolicy: {type: string}
                    resources: *id067
                    securityContext: *id069
                    upscalingMode: *id104
                    volumeMounts: *id105
                headGroupSpec:
                  type: object
                  fields:
                    enableIngress: {type: boolean}
                    headService: *id106
                    rayStartParams: *id042
                    serviceType: {type: string}
                    template: *id088
                  limits:
                    required: [rayStartParams, template]
                workerGroupSpecs:
                  type: array
                  items:
                    type: object
                    fields:
                      groupName: {type: string}
                      maxReplicas: *id107
                      minReplicas: *id089
                      rayStartParams: *id042
                      replicas:
                        type: integer
                        limits: {format: int32}
                      scaleStrategy: *id108
                      template: *id088
                    limits:
                      required: [groupName, maxReplicas, minReplicas, rayStartParams, template]
                  limits: *id101
              limits:
                required: [headGroupSpec]
            status: &id116
              type: object
              fields:
                availableWorkerReplicas:
                  type: integer
                  limits: {format: int32}
                desiredCPU: *id059
                desiredGPU: *id059
                desiredMemory: *id059
                desiredTPU: *id059
                desiredWorkerReplicas:
                  type: integer
                  limits: {format: int32}
                endpoints: *id042
                lastUpdateTime: *id109
                maxWorkerReplicas:
                  type: integer
                  limits: {format: int32}
                minWorkerReplicas:
                  type: integer
                  limits: {format: int32}
                observedGeneration:
                  type: integer
                  limits: {format: int64}
                readyWorkerReplicas:
                  type: integer
                  limits: {format: int32}
                reason: {type: string}
                state: {type: string}
                head:
                  type: object
                  fields:
                    podIP: {type: string}
                    serviceIP: {type: string}
  rayjobs.ray.io:
    scope: Namespaced
    names:
      kind: RayJob
      listKind: RayJobList
      singular: rayjob
      plural: rayjobs
      categories: [all]
    versions:
      v1:
        served: true
        subresources:
          status: {}
        schema:
          type: object
          fields:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec: &id119
              type: object
              fields:
                entrypoint: {type: string}
                rayClusterSpec: *id110
                clusterSelector: *id042
                submissionMode:
                  type: string
                  default: '"K8sJobMode"'
                  limits: {defaulted: true}
                jobId: {type: string}
                runtimeEnvYAML: {type: string}
                metadata: *id042
                entrypointNumCpus: {type: number}
                entrypointNumGpus: {type: number}
                entrypointResources: {type: string}
                submitterPodTemplate: *id088
                submitterConfig:
                  type: object
                  fields:
                    backoffLimit:
                      type: integer
                      limits: {format: int32}
                backoffLimit: *id089
                activeDeadlineSeconds:
                  type: integer
                  limits: {format: int32}
                preRunningDeadlineSeconds:
                  type: integer
                  limits: {format: int32, minimum: 1}
                shutdownAfterJobFinishes: {type: boolean}
                ttlSecondsAfterFinished: *id089
                deletionStrategy:
                  type: object
                  fields:
                    deletionRules:
                      type: array
                      items:
                        type: object
                        fields:
                          policy: &id111
                            type: string
                            limits:
                              enum: [DeleteCluster, DeleteWorkers, DeleteSelf, DeleteNone]
                          condition:
                            type: object
                            fields:
                              jobStatus:
                                type: string
                                limits:
                                  enum: [SUCCEEDED, FAILED]
                              jobDeploymentStatus:
                                type: string
                                limits:
                                  enum: [Failed]
                              ttlSeconds:
                                type: integer
                                default: '0'
                                limits: {format: int32, minimum: 0, defaulted: true}
                            limits:
                              x-kubernetes-validations: ['!(has(self.jobStatus) && has(self.jobDeploymentStatus))', has(self.jobStatus) || has(self.jobDeploymentStatus)]
                        limits:
                          required: [condition, policy]
                      limits: {minItems: 1, x-kubernetes-list-type: atomic}
                    onSuccess: &id112
                      type: object
                      fields:
                        policy: *id111
                    onFailure: *id112
                  limits:
                    x-kubernetes-validations: ['!((has(self.onSuccess) || has(self.onFailure)) && has(self.deletionRules))', ((has(self.onSuccess) && has(self.onFailure)) || has(self.deletionRules))]
                suspend: {type: boolean}
                managedBy: *id113
            status:
              type: object
              fields:
                jobDeploymentStatus: {type: string}
                jobStatus: {type: string}
                reason: {type: string}
                message: {type: string}
                conditions: *id102
                jobId: {type: string}
                rayClusterName: {type: string}
                rayClusterStatus: *id114
                dashboardURL: {type: string}
                startTime:
                  type: string
                  limits: {format: date-time}
                endTime:
                  type: string
                  limits: {format: date-time}
                rayJobInfo:
                  type: object
                  fields:
                    startTime:
                      type: string
                      limits: {format: date-time}
                    endTime:
                      type: string
                      limits: {format: date-time}
                succeeded: *id089
                failed: *id089
                jobStatusCheckFailureStartTime:
                  type: string
                  limits: {format: date-time}
                observedGeneration:
                  type: integer
                  limits: {format: int64}
      v1alpha1:
        served: true
        subresources:
          status: {}
        schema:
          type: object
          fields:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              type: object
              fields:
                clusterSelector: *id042
                entrypoint: {type: string}
                entrypointNumCpus: {type: number}
                entrypointNumGpus: {type: number}
                entrypointResources: {type: string}
                jobId: {type: string}
                metadata: *id042
                runtimeEnvYAML: {type: string}
                shutdownAfterJobFinishes: {type: boolean}
                submitterPodTemplate: *id088
                suspend: {type: boolean}
                ttlSecondsAfterFinished: *id089
                rayClusterSpec: *id115
              limits:
                required: [entrypoint]
            status:
              type: object
              fields:
                dashboardURL: {type: string}
                endTime:
                  type: string
                  limits: {format: date-time}
                jobDeploymentStatus: {type: string}
                jobId: {type: string}
                jobStatus: {type: string}
                message: {type: string}
                observedGeneration:
                  type: integer
                  limits: {format: int64}
                rayClusterName: {type: string}
                startTime:
                  type: string
                  limits: {format: date-time}
                rayClusterStatus: *id116
  rayservices.ray.io:
    scope: Namespaced
    names:
      kind: RayService
      listKind: RayServiceList
      singular: rayservice
      plural: rayservices
      categories: [all]
    versions:
      v1:
        served: true
        subresources:
          status: {}
        schema:
          type: object
          fields:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              type: object
              fields:
                rayClusterConfig: *id110
                serveConfigV2: {type: string}
                upgradeStrategy:
                  type: object
                  fields:
                    type: {type: string}
                    clusterUpgradeOptions:
                      type: object
                      fields:
                        gatewayClassName: {type: string}
                        stepSizePercent:
                          type: integer
                          limits: {format: int32}
                        intervalSeconds:
                          type: integer
                          limits: {format: int32}
                        maxSurgePercent:
                          type: integer
                          default: '100'
                          limits: {format: int32, defaulted: true}
                      limits:
                        required: [gatewayClassName, intervalSeconds, stepSizePercent]
                serveService: *id106
                excludeHeadPodFromServeSvc: {type: boolean}
                rayClusterDeletionDelaySeconds:
                  type: integer
                  limits: {format: int32, minimum: 0}
                suspend: {type: boolean}
                managedBy: *id113
                serviceUnhealthySecondThreshold:
                  type: integer
                  limits: {format: int32}
                deploymentUnhealthySecondThreshold:
                  type: integer
                  limits: {format: int32}
              limits:
                required: [rayClusterConfig]
            status:
              type: object
              fields:
                conditions: *id102
                serviceStatus: {type: string}
                numServeEndpoints:
                  type: integer
                  limits: {format: int32}
                activeServiceStatus: &id117
                  type: object
                  fields:
                    rayClusterName: {type: string}
                    rayClusterStatus: *id114
                    applicationStatuses:
                      type: object
                      additionalProperties:
                        type: object
                        fields:
                          status: {type: string}
                          message: {type: string}
                          serveDeploymentStatuses:
                            type: object
                            additionalProperties:
                              type: object
                              fields:
                                status: {type: string}
                                message: {type: string}
                    targetCapacity:
                      type: integer
                      limits: {format: int32}
                    trafficRoutedPercent:
                      type: integer
                      limits: {format: int32}
                    lastTrafficMigratedTime:
                      type: string
                      limits: {format: date-time}
                pendingServiceStatus: *id117
                lastUpdateTime:
                  type: string
                  limits: {format: date-time}
                observedGeneration:
                  type: integer
                  limits: {format: int64}
      v1alpha1:
        served: true
        subresources:
          status: {}
        schema:
          type: object
          fields:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              type: object
              fields:
                deploymentUnhealthySecondThreshold:
                  type: integer
                  limits: {format: int32}
                serveConfigV2: {type: string}
                serveService: *id106
                serviceUnhealthySecondThreshold:
                  type: integer
                  limits: {format: int32}
                rayClusterConfig: *id115
            status:
              type: object
              fields:
                lastUpdateTime:
                  type: string
                  limits: {format: date-time}
                observedGeneration:
                  type: integer
                  limits: {format: int64}
                serviceStatus: {type: string}
                activeServiceStatus: &id118
                  type: object
                  fields:
                    rayClusterName: {type: string}
                    applicationStatuses:
                      type: object
                      additionalProperties:
                        type: object
                        fields:
                          message: {type: string}
                          status: {type: string}
                          serveDeploymentStatuses:
                            type: object
                            additionalProperties:
                              type: object
                              fields:
                                message: {type: string}
                                status: {type: string}
                                healthLastUpdateTime:
                                  type: string
                                  limits: {format: date-time}
                          healthLastUpdateTime:
                            type: string
                            limits: {format: date-time}
                    rayClusterStatus: *id116
                pendingServiceStatus: *id118
  raycronjobs.ray.io:
    scope: Namespaced
    names:
      kind: RayCronJob
      listKind: RayCronJobList
      singular: raycronjob
      plural: raycronjobs
      categories: [all]
    versions:
      v1:
        served: true
        subresources:
          status: {}
        schema:
          type: object
          fields:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              type: object
              fields:
                schedule: {type: string}
                timeZone:
                  type: string
                  limits: {minLength: 1}
                jobTemplate: *id119
                suspend: {type: boolean}
              limits:
                required: [jobTemplate, schedule]
            status:
              type: object
              fields:
                lastScheduleTime:
                  type: string
                  limits: {format: date-time}

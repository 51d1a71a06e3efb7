# tests/envtest/install/test_image.py runs these steps outside an image.
FROM python:3.11-slim

RUN python3 -m venv --without-pip /opt/rayreconcile
RUN --mount=target=/source pip --python /opt/rayreconcile/bin/python install \
    --quiet --no-cache-dir --no-compile --constraint /source/constraints.txt '/source[grpc]'
ENV PATH=/opt/rayreconcile/bin:$PATH

# The root is read-only at run time, and this base ships no bytecode, so all of it is made here.
ENV PYTHONPYCACHEPREFIX=/opt/rayreconcile/bytecode
RUN python -c 'import sys; print(*filter(None, sys.path), sep="\n")' \
    | python -m compileall -q -f -j 0 --invalidation-mode unchecked-hash -i - -r 20 \
      -x '/(test|idlelib|lib2to3|config-3[^/]*)/|^(?!/opt/rayreconcile).*/site-packages/'

RUN --mount=target=/source \
    (echo '#!/opt/rayreconcile/bin/python' && cat /source/cmd/operator.py) > /manager && chmod 755 /manager

USER 65532:65532
ENTRYPOINT ["/manager"]

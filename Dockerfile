# `make image` builds this. tests/envtest/install/test_image.py also runs its steps outside an image.
FROM python:3.11-slim

RUN python3 -m venv --without-pip /opt/rayreconcile
# kubernetes_asyncio is a third of all this, and is loaded only to read a kubeconfig, so it is kept zipped.
RUN --mount=target=/source pip --python /opt/rayreconcile/bin/python install \
      --quiet --no-cache-dir --no-compile --constraint /source/constraints.txt '/source[grpc]' \
    && cd /opt/rayreconcile/lib/python3*/site-packages \
    && find . -regex '.*\.\(c\|h\|proto\|pxd\|pxi\|pyi\|pyx\)' -delete \
    && python3 -m compileall -q -b --invalidation-mode unchecked-hash kubernetes_asyncio \
    && python3 -m zipfile --create kubernetes_asyncio.zip kubernetes_asyncio \
    && rm -r kubernetes_asyncio \
    && echo kubernetes_asyncio.zip > kubernetes_asyncio.pth
ENV PATH=/opt/rayreconcile/bin:$PATH

# The root is read-only at run time, and this base ships no bytecode, so all of it is made here.
ENV PYTHONPYCACHEPREFIX=/opt/rayreconcile/bytecode
RUN python -c 'import sys; print(*filter(None, sys.path), sep="\n")' \
    | python -m compileall -q -f -j 0 --invalidation-mode unchecked-hash -i - -r 20 \
      -x '/(test|distutils|idlelib|lib2to3|pydoc_data|tkinter|turtledemo|config-3[^/]*)/|^(?!/opt/rayreconcile).*/site-packages/'

RUN --mount=target=/source \
    (echo '#!/opt/rayreconcile/bin/python' && cat /source/cmd/operator.py) > /manager && chmod 755 /manager

USER 65532:65532
ENTRYPOINT ["/manager"]

#!/usr/bin/env bash
# Gradescope runs this once, as root, while it builds the image.
set -euo pipefail
cd "$(dirname "$0")"

python=python3
if ! "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    # Ubuntu 22.04 has Python 3.10, so uv fetches a newer one.
    apt-get update
    apt-get install --yes libseccomp2 python3-pip
    python3 -m pip install --target tools uv
    tools/bin/uv python install 3.12
    python=$(tools/bin/uv python find --managed-python 3.12)
fi
"$python" -m venv venv
venv/bin/python -m pip install --requirement requirements.txt
venv/bin/python -m compileall -q autograder course_lib

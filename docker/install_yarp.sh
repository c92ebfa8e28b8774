#!/usr/bin/env bash
# Usage: install_yarp.sh FOLDER
# Installs YARP from conda-forge for this python3. Put FOLDER/bindings on PYTHONPATH, and FOLDER/tools on PATH.
set -euo pipefail
folder=$1
python3 -m pip install --quiet --no-cache-dir --target "$folder/installer" 'py-rattler>=0.9,<0.31'
PYTHONPATH=$folder/installer python3 - "$folder" <<'PYTHON'
import asyncio, os, sys, rattler
async def install():
    wanted = ["yarp-python 3.12.*", "python {}.{}.*".format(*sys.version_info)]
    found = await rattler.solve(["conda-forge"], wanted, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(found, f"{sys.argv[1]}/env", cache_dir=f"{sys.argv[1]}/installer/cache", show_progress=False)
asyncio.run(install())
os._exit(0)  # rattler's worker threads can crash an ordinary exit.
PYTHON
rm -rf "$folder/installer"
# Only YARP itself is exposed, so that the environment's other packages hide none of the system's.
# The bindings find their libraries two folders up.
mkdir -p "$folder/env/lib/only/yarp" "$folder/tools"
cp "$folder"/env/lib/python3.??/site-packages/{yarp.py,_yarp*.so} "$folder/env/lib/only/yarp"
ln -s env/lib/only/yarp "$folder/bindings"
ln -s "$folder"/env/bin/yarp* "$folder/tools"

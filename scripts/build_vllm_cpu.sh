#!/usr/bin/env bash
# Adds vLLM's own AVX2 kernels to its CUDA wheel, so that tests/models/test_vllm.py can run it without a GPU.
#
#     scripts/build_vllm_cpu.sh PYTHON FOLDER
#
# PYTHON is that of an environment with the `vllm` extra. FOLDER keeps the source and the objects, so that a build
# that was stopped goes on. Needs g++ and libnuma-dev. oneDNN is left out: torch multiplies the matrices.
set -euo pipefail
python=$(realpath --no-symlinks "$1")
mkdir -p "$2" && cd "$2"

version=$("$python" -c 'from importlib.metadata import version; print(version("vllm"))')
packages=$("$python" -c 'import sysconfig; print(sysconfig.get_path("platlib"))')
headers=$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')

if [ ! -d "vllm-$version" ]; then
    "$python" -m pip install --quiet setuptools-rust setuptools-scm wheel
    VLLM_TARGET_DEVICE=empty VLLM_VERSION_OVERRIDE=$version \
        "$python" -m pip download --quiet --no-binary vllm --no-deps --no-build-isolation "vllm==$version"
    tar xf "vllm-$version.tar.gz"
fi
cd "vllm-$version/csrc/cpu"
"$python" generate_cpu_attn_dispatch.py
sed -i 's/^#if defined(__AVX512F__) || defined(__AVX2__) || /#if 0 || /' torch_bindings.cpp

for name in sgl-kernels/fla activation block_table cpu_attn cpu_fused_moe cpu_isa dynamic_4bit_int_moe_cpu fp8_quant \
    input_batch layernorm mamba_cpu mla_decode pos_encoding sampling_kernels spec_decode_utils torch_bindings utils; do
    object=$(basename "$name").o
    [ -f "$object" ] && continue
    echo "Compiling $name"
    g++ -c "$name.cpp" -o partial -O1 -DNDEBUG -std=gnu++20 -fPIC -fopenmp -w -mf16c -mavx2 -mfma \
        -DVLLM_CPU_EXTENSION -DVLLM_STANDALONE_CPU_MRV2 -DTORCH_EXTENSION_NAME=_C -DPy_LIMITED_API=3 \
        -I.. -I"$headers" -I"$packages/torch/include" -I"$packages/torch/include/torch/csrc/api/include"
    mv partial "$object"
done
g++ -shared -fopenmp ./*.o -o "$packages/vllm/_C_AVX2.abi3.so" -L"$packages/torch/lib" -ltorch -ltorch_cpu -lc10 -lnuma
# vLLM picks the file by what the processor has, and these kernels run on all three.
for name in _C _C_AVX512; do ln -sf _C_AVX2.abi3.so "$packages/vllm/$name.abi3.so"; done
# On x86, vLLM wants a Triton for CPUs, which PyPI lacks. This gives it the model runner that it uses on Arm instead.
sed -i -e 's/cls.get_cpu_architecture() == CpuArchEnum.X86 and not HAS_TRITON/False/' \
    -e 's/not HAS_TRITON and cls.get_cpu_architecture() != CpuArchEnum.X86/not HAS_TRITON/' "$packages/vllm/platforms/cpu.py"

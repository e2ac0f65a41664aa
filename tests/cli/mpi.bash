# Settings for MPI jobs on this machine alone, which may have more ranks than it has cores. Those of
# Open MPI 4, Open MPI 5 and MPICH do not disturb each other.

# No allocation of the user's may lead to other machines.
unset "${!SLURM_@}" "${!PBS_@}" "${!LSB_@}" "${!OMPI_MCA_@}" "${!PRTE_MCA_@}" "${!HYDRA_@}"

if [[ $EUID -eq 0 ]]; then
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
fi
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
export OMPI_MCA_plm_rsh_agent=false PRTE_MCA_plm_ssh_agent=false
# The launcher of Open MPI 5 has no such setting: it will not start on loopback alone.
export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl_tcp_if_include=lo
export HYDRA_IFACE=lo UCX_NET_DEVICES=lo FI_TCP_IFACE=lo

# Open MPI starts sooner if it does not look for fast networks, and ends sooner after a failure.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=^tcp,ofi,openib,uct OMPI_MCA_osc=^ucx
export OMPI_MCA_odls_base_sigkill_timeout=0

can_launch() {
    local tool
    tool=$(command -v kpca)
    [[ -e ${tool%/*}/../lib/mercer/mpi.so ]] && command -v mpiexec >/dev/null
}

# MPI keeps memory to the end. tests/unit/test_ranks.c looks for our own leaks.
allow_leaks() {
    export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0
}

# From here on the ranks talk by TCP over loopback, as between machines, not by shared memory.
use_loopback() {
    export OMPI_MCA_btl=self,tcp MPIR_CVAR_NOLOCAL=1 UCX_TLS=self,tcp FI_PROVIDER=tcp
}

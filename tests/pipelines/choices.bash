# shellcheck disable=SC2034 # generate.bash reads the tables
# What a random pipeline is made of. To test a new option, kernel or method, add a row.
#
# A row is "TAGS | FIELD | ...". The tags keep out what the manual says is refused: a row with !x is
# never drawn together with one that has x, and one with +x only after one that has x. The tables are
# drawn from in the order below, and each needs a row that suits whatever came before.
#
#   signed      has values below 0                  matrix     is a stored matrix
#   cpd         is positive only once centred       diagonal   needs k(x,x) of new items
#   indefinite  may not be positive even then       centred    ends with centring
#   dense       holds several n by n matrices       tight      has less memory than one of them
#   scored      is judged against the labels        large      has more items than centring samples
#   identity    has I, which is 0 for a new item, so the model need not give back the fit
#   classifier, outliers, coordinates, no_model     what a method writes, if not its model's scores

# The command | what kpredict is asked for, besides the fit
METHODS=(
    '!scored                       | kpca -n 3 | --scores'
    '!scored                       | kpca -n 2 --whiten | --scores'
    '!scored                       | kpca -n 1 --scale kernlab | --scores'
    '!indefinite ridge             | kridge -y targets -l 0.5 | --scores'
    '!indefinite ridge classifier  | kridge -y classes | --scores'
    '!indefinite !rank !tight ridge classifier | kridge -y classes -l 0.5 | --probability'
    '!indefinite !cpd ridge        | kridge -y targets --no-intercept | --scores'
    '!signed !rank ridge           | kridge -y targets --smooth | --scores'
    '!indefinite classifier        | ksvm --tolerance 1e-9 -y classes -C 3 | --scores'
    '!indefinite classifier        | ksvm --tolerance 1e-9 -y classes --one-vs-rest --balanced | --scores'
    '!indefinite classifier        | ksvm --tolerance 1e-9 -y classes --probability | --probability'
    '!indefinite classifier        | ksvm --tolerance 1e-9 -y classes -t nu --nu 0.83 | --scores'
    '!indefinite                   | ksvm --tolerance 1e-9 -y targets -t svr | --scores'
    '!indefinite                   | ksvm --tolerance 1e-9 -y targets -t nusvr --nu 0.43 | --scores'
    '!indefinite !signed !scored outliers | ksvm --tolerance 1e-9 -t oneclass --nu 0.37 | --scores'
    '!indefinite dense coordinates | kfda -y classes | --probability'
    '!indefinite dense coordinates | kfda -y classes -l 0.5 | --probability'
    '!indefinite !scored classifier | kcluster -n 2 -t kmeans | --scores'
    '!indefinite dense two_views   | kcca | --scores'
    '!indefinite dense two_views   | kcca -l 0.3 | --scores'
    '!indefinite dense two_views   | kcca -n 2 -l 2 | --scores'
    '!indefinite !rank no_model scored | kindep -y classes --permutations 0 |'
    '!rank no_model dense two_views    | kindep --permutations 99 |'
)

RANKS=(
    '|'
    '|'
    'rank full_rank !indefinite | --rank 150'
    'rank low_rank !indefinite  | --rank 5'
    'rank low_rank !indefinite  | --rank 12'
)

VALIDATIONS=('|' '|' 'scored !no_model | -v 3' 'scored dense +ridge | --loo')

# Items | classes. Above 100 items kpca iterates.
SIZES=(
    '| 31 | 2'
    '| 47 | 3'
    '| 121 | 2'
    '| 121 | 3'
    'large +low_rank !matrix | 1051 | 3'
)

BUDGETS=(
    'tight !dense !full_rank !large | --memory 64K'
    'tight !dense !full_rank !large | --memory 100K'
    '| --memory 2M'
    '|'
)

# The number of kernels | the arguments of kcompose, if any. A column for outer follows the kernels.
EXPRESSIONS=(
    '| 1 |'
    '| 1 |'
    "signed centred         | 1 | 'center(K)'"
    "signed                 | 1 | '2*center(K)'"
    "signed                 | 1 | 'center(K) + 1'"
    "signed diagonal        | 1 | 'normalize(center(K))'"
    "signed !cpd            | 1 | 'center(center(K)^2 / 9 + K)/2'"
    "diagonal               | 1 | 'gaussian(K, 2)'"
    "diagonal !cpd          | 1 | 'tanimoto(K)'"
    "diagonal !cpd          | 1 | 'exp(normalize(K))'"
    "identity               | 1 | 'K + I/2'"
    "identity signed        | 1 | 'center(K + I)/2'"
    "!cpd                   | 1 | 'K1 * outer(K2)'"
    "                       | 2 | 'K1 + K2'"
    "!cpd                   | 2 | 'K2 * K1'"
    "signed                 | 2 | '0.3*center(K1) + 0.7*K2'"
    "signed                 | 2 | 'center(K2) * center(K1)'"
    "signed diagonal !cpd   | 3 | 'K3 + normalize(center(K1) + K2) * K3'"
    "!matrix !scored !large !cpd | 2 | --align -y classes"
)

LAST_STEPS=(
    '|'
    '|'
    'signed centred | kcenter'
    '!matrix !scored !large !indefinite | ktune -y classes'
)

# The command | the ending of its file from items.awk. Values are kept near 1, as the solvers like.
PRODUCERS=(
    '                  | kgram | csv'
    'signed            | kgram -S -c 1 | csv'
    '                  | kgram -k rbf | csv'
    '                  | kgram -k gaussian -S -g 0.3 -x d | csv'
    '                  | kgram -k poly -p 3 -N -f a,c | csv'
    '                  | kgram -k laplacian1 | csv'
    '                  | kgram -k matern --nu 2.5 -S | csv'
    '                  | kgram -k rational -f 2-4 | csv'
    '                  | kgram -k chi2 | csv'
    '                  | kgram -k intersection -N | csv'
    '                  | kgram -k anova -p 2 -N | csv'
    'signed            | kgram -k cosine -S | csv'
    'signed cpd        | kgram -k power | csv'
    'signed cpd        | kgram -k log -S | csv'
    'indefinite !diagonal | kgram -k adaptive --neighbors 4 | csv'
    '                  | kgram -k rbf -S --missing mean | gaps'
    '                  | kgram -k exponential --missing zero | gaps'
    '                  | kgram -k auto | csv'
    '                  | kgram -k auto | gaps'
    '                  | kgram -k rbf --from libsvm | svm'
    '                  | kgram -k tanimoto | csv'
    '                  | kgram -k tanimoto --from fps | fps'
    '                  | kgram -k rbf --from fps | fps'
    '                  | kstring --header -f 2 -p 2 -N | tsv'
    '!tight            | kstring --header -f 2 -k blended -l 0.5 | tsv'
    '                  | kstring --header -f 2 -k gapped -p 2 | tsv'
    '                  | kstring --header -f 2 -k subseq -N | tsv'
    '!large            | kstring --header -f 2 -k allsubseq -N | tsv'
    '                  | kstring --header -f 3 --unit word -i -p 1 -N | tsv'
    '!tight !large     | kstring --fasta -k mismatch -p 4 --revcomp -N | fasta'
    '                  | kstring --fasta -k wdegree -N | fasta'
    '!tight            | kstring --fasta -k gkm -p 5 --informative 3 --dna --revcomp -N | fasta'
    '                  | ktree --header -f 4 -l 0.4 | tsv'
    '                  | ktree --header -f 4 -k subtree --leaves -N | tsv'
    '!large            | ktree --header -f 4 -k partial -N | tsv'
    '                  | ktree -k allsubtree -l 0.5 -N | newick'
    '                  | ktree --shape -l 0.3 -N | newick'
    '                  | ktree --unordered -l 0.4 -N | newick'
    '                  | kgraph --header -f 5 -k wl -p 2 -N | tsv'
    '                  | kgraph --header -f 5 -k shortestpath -N | tsv'
    '                  | kgraph --header -f 5 -k wloa -p 2 -N | tsv'
    '!large            | kgraph --header -f 5 -p 2 -l 0.3 -N | tsv'
)

FORMS=('matrix | csv' 'matrix | tsv' 'matrix | npy' '| lazy')

SHARDS=('| 1' '| 1' '| 1' '| 2' '| 3')

THREADS=('| -j 1' '| -j 2' '| -j 3')

#!/usr/bin/env bats
load common

iris() {
    kgram -q "$@" "$DATA/iris.csv"
}

fisher() {
    kfda -q -y "$DATA/iris.csv" "$@"
}

# The values are those of LinearDiscriminantAnalysis().fit(X, y), with our signs.
@test "the linear kernel gives scikit-learn's coordinates and accuracy" {
    iris -z | fisher -l 0 -m model | sed -n '1p;51p;101p' |
        about '8.14364756447,0.30347065512;-1.47409081,0.02883355617;-7.91906459465,2.16145718799' 1e-9
    kpredict -q model "$DATA/iris.csv" -y "$DATA/iris.csv" | has '0\.98$'
}

@test "lazy, stored and centred kernels agree, and their models repeat the coordinates" {
    iris -k rbf -z | fisher -m lazy >expected
    kpredict -q --scores lazy "$DATA/iris.csv" | near expected 1e-8
    iris -k rbf >K
    fisher -m stored K | near expected 1e-8
    kpredict --scores stored K | near expected 1e-8
    kcenter K | fisher | near expected 1e-8
    rows '5,3.4,1.5,0.2;7,3,6,2.2' | kpredict lazy | is 'setosa;virginica'
}

@test "-v scores each lambda, and -m keeps the best" {
    iris -k rbf -z >K
    fisher -v 3 -l 1000,0.1 -m best K | awk -F, '{ print $1, ($2 > 0.94) }' | is '1000 0;0.1 1'
    fisher -l 0.1 -m direct K >/dev/null
    cmp best direct
    fails 2 'needs -v' fisher -l 1,2 K
}

@test "huge values are classified, and a note gives the default lambda" {
    rows '1e40,0;0,1e40' >K
    kfda -y <(rows 'a;b') -m model K 2>&1 | has 'lambda is 5e+37'
    kpredict model K | is 'a;b'
}

@test "what cannot be analysed is named" {
    rows 'a;b' >y
    fails 1 'within-class scatter is singular' fisher -l 0 <(iris -k rbf -z)
    fails 1 indefinite kfda -y y <(rows '1,2;2,1')
    fails 1 'no two items apart' kfda -y y <(rows '3,3;3,3')
    fails 1 'scale them' kfda -y y <(rows '1e308,0;0,1e308')
    fails 1 'one class' kfda -y <(rows 'a;a') <(rows '1,0;0,1')
    fails 1 '320 GB' kfda --memory 1G -y <(seq 200000 | cut -c1) <(seq 200000 | kgram -z)
}

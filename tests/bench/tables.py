"""How the peers read x.csv into X: without its header, and without the label in its last column."""

PYTHON_X = """
with open('x.csv') as file:
    X = np.loadtxt(file, delimiter=',', usecols=range(file.readline().count(',')))
"""

R_X = "X <- read.csv('x.csv'); X <- as.matrix(X[-ncol(X)])"

# The titles of the theory's optimisers, by their functions' names in theory/_optimizers.py
gradient_descent: Gradient descent
nesterov: Nesterov
projected_gradient: Projected gradient
frank_wolfe: Frank-Wolfe
newton: Damped Newton
lbfgs: L-BFGS
sgd: SGD
svrg: SVRG
cross_entropy: Cross-entropy

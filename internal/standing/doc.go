// Package standing reads how a tenant stands: whether it is to stop, whether Fission still serves it, whether it
// is healthy, and what its members may see of that. The controller and the plugin share it, so that they never disagree.
package standing

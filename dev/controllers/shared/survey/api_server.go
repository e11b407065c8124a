package survey

import (
	"context"
	"errors"
	"os/exec"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// Object is a Kubernetes object of any kind.
type Object = unstructured.Unstructured

// APIServer is a real one, on loopback, for a dual-stack cluster. It validates each write and fills in the defaults.
type APIServer struct {
	client.Client
	Config *rest.Config
	// Kubeconfig is the text of a file that gives a program all rights.
	Kubeconfig []byte
	plane      *envtest.ControlPlane
}

func startAPIServer(ctx context.Context) (*APIServer, error) {
	etcd, noEtcd := exec.LookPath("etcd")
	server, noServer := exec.LookPath("kube-apiserver")
	if err := errors.Join(noEtcd, noServer); err != nil {
		return nil, err
	}
	const patience = 5 * time.Minute
	plane := &envtest.ControlPlane{
		Etcd:      &envtest.Etcd{Path: etcd, StartTimeout: patience},
		APIServer: &envtest.APIServer{Path: server, StartTimeout: patience},
	}
	plane.APIServer.Configure().
		Set("service-cluster-ip-range", "10.96.0.0/16,fd00:96::/112").
		Set("advertise-address", "127.0.0.1").
		Set("endpoint-reconciler-type", "none").
		Set("enable-priority-and-fairness", "false")
	if err := plane.Start(); err != nil {
		return nil, err
	}
	api := &APIServer{plane: plane}
	if err := api.connect(ctx); err != nil {
		return nil, errors.Join(err, plane.Stop())
	}
	return api, nil
}

func (api *APIServer) connect(ctx context.Context) error {
	admin := envtest.User{Name: "admin", Groups: []string{"system:masters"}}
	user, err := api.plane.AddUser(admin, &rest.Config{QPS: -1})
	if err != nil {
		return err
	}
	if api.Kubeconfig, err = user.KubeConfig(); err != nil {
		return err
	}
	api.Config = user.Config()
	api.Config.Dial, api.Config.WarningHandler = DialLoopback, rest.NoWarnings{}
	if api.Client, err = client.New(api.Config, client.Options{}); err != nil {
		return err
	}
	return api.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: Namespace}})
}

// update stores the edited object. A controller may keep its finalizers and status in a store of its own,
// so those are carried over here as the API server would.
func (api *APIServer) update(ctx context.Context, edited *Object) error {
	finalizers, status := edited.GetFinalizers(), edited.Object["status"]
	edited.SetFinalizers(nil)
	edited.SetResourceVersion("")
	if err := api.Update(ctx, edited); err != nil {
		return err
	}
	edited.SetFinalizers(finalizers)
	serviceType, isService, _ := unstructured.NestedString(edited.Object, "spec", "type")
	if !isService || serviceType == string(corev1.ServiceTypeLoadBalancer) {
		edited.Object["status"] = status
	}
	return nil
}

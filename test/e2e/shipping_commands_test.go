package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// testOtherCommands goes through the CLI as a Developer, in a tenant that has the functions built and large.
func testOtherCommands(t *testing.T, m team) {
	dev := m.dev
	for line := range strings.Lines(strings.ReplaceAll(`version
		spec validate
		spec list
		spec apply --dry-run
		env get --name SHARED
		env pods --name SHARED
		env create --name own --image `+runtimeImage+` --poolsize 0
		env update --name own --graceperiod 1
		env delete --name own
		pkg create --name parcel --env SHARED --src built/main.sh
		pkg wait --name parcel --for condition=Ready
		pkg info --name parcel
		pkg getsrc --name parcel --output source
		pkg getdeploy --name parcel --output deployment
		pkg update --name parcel --deploy large/padding
		pkg list --all-namespaces
		pkg delete --name parcel
		fn create --name spare --env SHARED --code built/main.sh --url /spare
		fn update --name spare --code large/main.sh
		fn get --name spare
		fn getmeta --name spare
		fn describe --name built
		fn wait --name built --for condition=Ready
		fn pods --name built
		fn log --name built
		fn list
		fn tools
		fn run-container --name contained --image `+containerImage+` --port `+containerPort+` --graceperiod 1
		fn update-container --name contained --maxscale 2
		fn delete --name contained
		route create --name split --url /split --function built --weight 100 --function spare --weight 0
		route update --name split --url /weighed
		route wait --name split --for condition=Ready
		route get --name split
		route list
		canary create --name slow --httptrigger split --oldfunction built --newfunction spare
		canary update --name slow --increment-step 10
		canary get --name slow
		canary list
		canary delete --name slow
		route delete --name split
		timer create --name hourly --function built --cron @hourly
		timer update --name hourly --cron @daily
		timer showschedule --cron @daily
		timer list
		timer delete --name hourly
		watch create --name maps --function spare --type service
		watch list
		watch delete --name maps
		mqt create --name queue --function spare --mqtype kafka --mqtkind keda --topic orders
		mqt update --name queue --topic refunds
		mqt list
		mqt delete --name queue
		fn delete --name spare`, "SHARED", m.name)) {
		if _, err := m.ci.try("", "kubectl", append([]string{"tenancy", "fission", "-n", dev.name}, strings.Fields(line)...)...); err != nil {
			t.Error(err)
		}
	}
	dev.shipFails(t, "env update --name "+m.name+" --poolsize 5", "is a copy")
	dev.shipFails(t, "fn test --name built", "route create")
	dev.shipFails(t, "fn list --fns "+m.prod.name, "is for tenant "+dev.name)
	dev.shipFails(t, "pkg create --name broken --env "+m.name+" --src built/main.sh --buildcmd ./no-such-command", "the build of Package broken failed")
	dev.shipFails(t, "pkg rebuild --name broken", "the build of Package broken failed")
	dev.ship(t, "pkg delete --name broken")

	// An archive of 100 MB goes there and back, and one past the limit is refused.
	m.ci.write(t, "huge", "huge", 100e6)
	id := regexp.MustCompile(`\S+_tenant_\S+`).FindString(dev.ship(t, "archive upload --name huge/padding"))
	dev.ship(t, "archive download --output back --id "+id)
	m.ci.run(t, "", "cmp", "huge/padding", "back")
	expectText(t, dev.ship(t, "archive get-url --id "+id), "http://storagesvc."+fissionNamespace+"/")
	expect.Equal(t, false, strings.Contains(dev.ship(t, "archive list"), m.prod.name))
	m.prod.as(admin.withPlugin(t)).shipFails(t, "archive delete --id "+id, "404")
	dev.ship(t, "archive delete --id "+id)
	testenv.Must(t, os.Truncate(filepath.Join(m.ci.folder, "back"), 256<<20))
	dev.shipFails(t, "archive upload --name back", "at most 255 MiB")
}

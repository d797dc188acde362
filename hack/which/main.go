// Command which prints the paths of control-plane programs, kubectl, helm or the release tools, and installs those that are missing.
//
//	go run ./hack/which helm
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/fission-tenancy/fission-tenancy/test/framework/programs"
)

func main() {
	log.SetFlags(0)
	for _, name := range os.Args[1:] {
		path, err := programs.Find(context.Background(), name)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(path)
	}
}

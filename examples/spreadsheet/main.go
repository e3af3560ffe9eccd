// Spreadsheet does what a model would do to chart a workbook: it uploads
// sales.xlsx, installs pandas, joins the sheet with a host tool's data, and
// downloads chart.png. It needs Linux, and Python with pip.
//
//	go run ./examples/spreadsheet examples/spreadsheet
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

const analysis = `
import pandas as pd
sales = pd.read_excel("sales.xlsx")
prices = pd.DataFrame(await get_prices(sales["product"].unique()))
joined = sales.merge(prices, on="product")
revenue = (joined["units"] * joined["price"]).groupby(joined["region"]).sum()
revenue.plot.bar(title="Revenue by region", rot=0).figure.savefig("chart.png")
print(revenue.to_dict())
`

type price struct {
	Product string `json:"product"`
	Price   int    `json:"price"`
}

func getPrices(_ context.Context, in struct {
	Products []string `json:"products"`
}) (prices []price, err error) {
	catalogue := map[string]int{"kettle": 30, "toaster": 45, "mixer": 120}
	for _, product := range in.Products {
		prices = append(prices, price{product, catalogue[product]})
	}
	return prices, nil
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("give the directory that holds sales.xlsx; chart.png is written there")
	}
	if err := run(context.Background(), sandbox.Config{Type: "subprocess"}, os.Args[1], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, machine sandbox.Config, dir string, out io.Writer) error {
	workspace, err := os.MkdirTemp("", "spreadsheet-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(workspace)
	machine.Workspace, machine.TransferDirs = workspace, []string{dir}
	machine.Packages = []string{"pandas", "openpyxl", "matplotlib"}
	machine.Limits.Timeout = 5 * time.Minute // the first import compiles them
	session, err := sandboa.New(ctx, sandboa.Options{
		Tools:   []*tool.Tool{tool.New("get_prices", "Look up unit prices.", getPrices)},
		Sandbox: machine,
	})
	if err != nil {
		return err
	}
	defer session.Close()

	tools := map[string]*tool.Tool{"run_python": session.Tool()}
	for _, t := range session.WorkspaceTools() {
		tools[t.Name] = t
	}
	code, _ := json.Marshal(map[string]string{"code": analysis})
	for _, call := range [][2]string{
		{"upload_file", `{"host_path": "sales.xlsx"}`},
		{"install_packages", `{"packages": ["pandas", "openpyxl", "matplotlib"]}`},
		{"run_python", string(code)},
		{"download_file", `{"path": "chart.png"}`},
	} {
		answer, err := new(tool.Gate).Call(ctx, tool.Call{Tool: tools[call[0]], Arguments: json.RawMessage(call[1])})
		if err != nil {
			return fmt.Errorf("%s: %w", call[0], err)
		}
		fmt.Fprintf(out, "%s: %s\n", call[0], answer)
	}
	return nil
}

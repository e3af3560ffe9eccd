// Workbook runs two scripts as a model would. The first reads sales.xlsx with openpyxl, joins it with a tool's results
// in SQL, and writes revenue.xlsx. It runs in the interpreter, and needs no Python installed. The second draws
// chart.png with matplotlib, for which the session moves to a jailed CPython. That needs Linux, and Python with pip.
//
//	go run ./examples/workbook examples/workbook
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

const join = `
import openpyxl, sqlite3

def revenue_by_region(sales, prices):
    db = sqlite3.connect(":memory:")
    db.executescript("CREATE TABLE sales (region, product, units); CREATE TABLE prices (product, price)")
    db.executemany("INSERT INTO sales VALUES (:region, :product, :units)", sales)
    db.executemany("INSERT INTO prices VALUES (:product, :price)", prices)
    return db.execute("SELECT region, sum(units * price) FROM sales JOIN prices USING (product) GROUP BY 1 ORDER BY 1").fetchall()

header, *rows = openpyxl.load_workbook("sales.xlsx").active.values
sales = [dict(zip(header, row)) for row in rows]
revenue = revenue_by_region(sales, await get_prices(sorted({sale["product"] for sale in sales})))

book = openpyxl.Workbook()
for row in [("region", "revenue"), *revenue]:
    book.active.append(row)
book.save("revenue.xlsx")
revenue
`

const draw = `
import matplotlib.pyplot as plt
plt.bar(*zip(*revenue))
plt.title("Revenue by region")
plt.savefig("chart.png")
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

// A step is a script, and the file that it makes.
type step struct{ code, file string }

var steps = []step{{join, "revenue.xlsx"}, {draw, "chart.png"}}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("give the directory that holds sales.xlsx; revenue.xlsx and chart.png are written there")
	}
	if err := run(context.Background(), os.Args[1], steps, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, dir string, steps []step, out io.Writer) error {
	workspace, err := os.MkdirTemp("", "workbook-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(workspace)
	session, err := sandboa.New(ctx, sandboa.Options{
		Tools: []*tool.Tool{tool.New("get_prices", "Look up unit prices.", getPrices)},
		Sandbox: sandbox.Config{
			Workspace:  workspace,
			Packages:   []string{"openpyxl", "matplotlib"},
			EscalateTo: &sandbox.Config{Type: "subprocess", Limits: sandbox.Limits{Timeout: 5 * time.Minute}}, // the first import is slow
		},
	})
	if err != nil {
		return err
	}
	defer session.Close()

	sales, err := os.ReadFile(filepath.Join(dir, "sales.xlsx"))
	if err == nil {
		err = session.Files().WriteFile(ctx, "sales.xlsx", sales)
	}
	if err != nil {
		return err
	}
	for _, step := range steps {
		fmt.Fprintln(out, session.Run(ctx, step.code))
		made, err := session.Files().ReadFile(ctx, step.file)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, step.file), made, 0o666)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

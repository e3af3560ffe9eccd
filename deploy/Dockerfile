# From the repository's root: docker build -f deploy/Dockerfile -t registry.example.com/sandboa:dev .
# MCP servers that run over stdio need their own programs: copy /sandboa into an image that has them.
ARG GO_IMAGE=golang:1.26

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /sandboa ./cmd/sandboa

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /sandboa /sandboa
USER 65532:65532
ENTRYPOINT ["/sandboa"]

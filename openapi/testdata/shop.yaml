openapi: 3.0.3
info: { title: Café shop, version: 1.0 }
servers:
  - url: https://{region}.shop.example/v1
    variables: { region: { default: eu } }
paths:
  /orders:
    get:
      operationId: list_orders
      summary: List the café's orders.
      parameters:
        - { name: status, in: query, schema: { type: string, enum: [open, paid] } }
        - { name: limit, in: query, schema: { type: integer, minimum: 0, exclusiveMinimum: true, default: 20 } }
      responses:
        200:
          description: The orders
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Order" } }
    post:
      operationId: orders/create
      requestBody:
        required: true
        content:
          application/xml: {}
          application/json: &order
            schema: { $ref: "#/components/schemas/Order" }
      responses:
        201:
          description: The new order
          content: { application/json: *order }
  /orders/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { $ref: "#/components/schemas/Id" } }
    delete:
      responses: { 204: { description: Gone } }
components:
  schemas:
    Id: { type: integer, format: int64, readOnly: true, maximum: 9223372036854775807 }
    Order:
      type: object
      required: [id, item]
      properties:
        item: { type: string }
        id: { $ref: "#/components/schemas/Id" }
        card: { type: string, writeOnly: true }
        size: { type: string, enum: [s, l], nullable: true }
        replaces: { nullable: true, allOf: [{ $ref: "#/components/schemas/Order" }] }

add_event:
  exact: true
  schema:
    $schema: http://json-schema.org/draft-07/schema#
    type: object
    properties:
      title: {type: string, minLength: 1}
      starts: {type: string, format: date, pattern: '^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))$'}
      minutes: {default: 30, type: integer, exclusiveMinimum: 0, maximum: 480, multipleOf: 15}
      place:
        type: array
        items:
        - {type: number}
        - {type: string}
        additionalItems: false
        minItems: 2
        maxItems: 2
        description: Floor and room.
      link: {type: string, format: uri}
    required: [title, starts]
    additionalProperties: false
update_event:
  exact: true
  schema:
    $schema: https://json-schema.org/draft/2020-12/schema
    type: object
    properties:
      id: {type: string}
      note:
        type: [string, 'null']
      priority:
        type: number
        enum: [1, 2, 3]
      labels:
        type: object
        propertyNames: {type: string}
        additionalProperties: {type: boolean}
      repeat:
        oneOf:
        - type: object
          properties:
            every: {type: string, const: day}
          required: [every]
        - type: object
          properties:
            every: {type: string, const: week}
            on:
              type: string
              enum: [mon, wed, fri]
          required: [every, on]
    required: [id]
set_climate:
  exact: true
  schema:
    type: object
    properties:
      mode:
        type: string
        enum: [auto, manual]
      vent: {type: integer, minimum: 0, maximum: 100, description: Percent open.}
      sensors:
        type: array
        items: {type: string}
        uniqueItems: true
      note: {type: string, nullable: true}
    required: [mode]
    if:
      properties:
        mode: {const: manual}
    then:
      properties:
        celsius: {type: number, exclusiveMinimum: 0}
      required: [celsius]
find_bed:
  exact: true
  schema:
    type: object
    properties:
      number: {type: integer}
      crop[latin]: {type: string, pattern: '^(?!unknown)[A-Z]'}
      extra: {type: object, description: Anything else to match.}
    anyOf:
    - required: [number]
    - required: ['crop[latin]']
place_order:
  exact: true
  schema:
    $defs:
      Address:
        properties:
          street: {title: Street, type: string}
          city: {title: City, type: string}
          postcode: {pattern: '^[0-9]{5}$', title: Postcode, type: string}
        required: [street, city, postcode]
        title: Address
        type: object
      Card:
        properties:
          kind: {const: card, title: Kind, type: string}
          last_four: {title: Last Four, type: string}
        required: [kind, last_four]
        title: Card
        type: object
      Invoice:
        properties:
          kind: {const: invoice, title: Kind, type: string}
          due: {format: date, title: Due, type: string}
        required: [kind, due]
        title: Invoice
        type: object
      Line:
        properties:
          sku: {description: Product code., title: Sku, type: string}
          quantity: {default: 1, exclusiveMinimum: 0, title: Quantity, type: integer}
          size:
            anyOf:
            - {$ref: '#/$defs/Size'}
            - {type: 'null'}
            default: null
        required: [sku]
        title: Line
        type: object
      Size:
        enum: [small, large]
        title: Size
        type: string
    description: Place an order and say where it goes.
    properties:
      ship_to: {$ref: '#/$defs/Address', description: Where the parcel goes.}
      lines:
        items: {$ref: '#/$defs/Line'}
        minItems: 1
        title: Lines
        type: array
      payment:
        discriminator:
          mapping: {card: '#/$defs/Card', invoice: '#/$defs/Invoice'}
          propertyName: kind
        oneOf:
        - {$ref: '#/$defs/Card'}
        - {$ref: '#/$defs/Invoice'}
        title: Payment
    required: [ship_to, lines, payment]
    title: PlaceOrder
    type: object
find_orders:
  exact: true
  schema:
    $defs:
      Filter:
        properties:
          field: {title: Field, type: string}
          equals:
            anyOf:
            - {type: string}
            - {type: integer}
            title: Equals
          any_of:
            default: []
            items: {$ref: '#/$defs/Filter'}
            title: Any Of
            type: array
        required: [field, equals]
        title: Filter
        type: object
    description: Search past orders.
    properties:
      where: {$ref: '#/$defs/Filter'}
      limit: {default: 20, maximum: 100, minimum: 1, title: Limit, type: integer}
    required: [where]
    title: FindOrders
    type: object
count_stock:
  exact: true
  schema:
    description: Set the stock level of several products.
    properties:
      levels:
        additionalProperties: {type: integer}
        title: Levels
        type: object
    required: [levels]
    title: CountStock
    type: object

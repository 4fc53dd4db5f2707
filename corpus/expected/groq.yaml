add_event:
  exact: true
  schema:
    type: object
    properties:
      title: {type: string, minLength: 1}
      starts: {type: string, format: date, pattern: '^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))$'}
      minutes:
        default: 30
        type: [integer, 'null']
        exclusiveMinimum: 0
        maximum: 480
        multipleOf: 15
      place:
        type: [object, 'null']
        description: Floor and room. The items of an array, in order.
        properties:
          item_1: {type: number}
          item_2: {type: string}
        required: [item_1, item_2]
        additionalProperties: false
      link:
        type: [string, 'null']
        format: uri
    required: [title, starts]
    additionalProperties: false
update_event:
  exact: false
  schema:
    $schema: https://json-schema.org/draft/2020-12/schema
    type: object
    properties:
      id: {type: string}
      note:
        type: [string, 'null']
      priority:
        type: [number, 'null']
        enum: [1, 2, 3, null]
      labels:
        type: [array, 'null']
        items:
          type: object
          properties:
            key: {type: string}
            value: {type: boolean}
          required: [key, value]
          additionalProperties: false
        description: A map, as a list of entries with distinct keys.
      repeat:
        anyOf:
        - type: object
          properties:
            every: {type: string, const: day}
          required: [every]
          additionalProperties: false
        - type: object
          properties:
            every: {type: string, const: week}
            on:
              type: string
              enum: [mon, wed, fri]
          required: [every, on]
          additionalProperties: false
        - {type: 'null'}
    required: [id]
    additionalProperties: false
set_climate:
  exact: false
  schema:
    type: object
    properties:
      mode:
        type: string
        enum: [auto, manual]
      vent:
        type: [integer, 'null']
        minimum: 0
        maximum: 100
        description: Percent open.
      sensors:
        type: [array, 'null']
        items: {type: string}
        uniqueItems: true
      note:
        type: [string, 'null']
      celsius:
        type: [number, 'null']
        exclusiveMinimum: 0
    required: [mode]
    description: If mode is "manual", then celsius is a number (greater than 0).
    additionalProperties: false
find_bed:
  exact: false
  schema:
    type: object
    properties:
      number:
        type: [integer, 'null']
      crop[latin]:
        type: [string, 'null']
        pattern: ^(?!unknown)[A-Z]
      extra:
        type: [string, 'null']
        description: 'Anything else to match. Written as JSON text: object.'
        pattern: ^\{.*\}$
    description: 'At least one of these must hold: number is given | ["crop[latin]"] is given.'
    additionalProperties: false
place_order:
  exact: true
  schema:
    description: Place an order and say where it goes.
    properties:
      ship_to: {$ref: '#/$defs/Address', description: Where the parcel goes.}
      lines:
        items: {$ref: '#/$defs/Line'}
        minItems: 1
        title: Lines
        type: array
      payment:
        discriminator: {propertyName: kind}
        anyOf:
        - {$ref: '#/$defs/Card'}
        - {$ref: '#/$defs/Invoice'}
        title: Payment
    required: [ship_to, lines, payment]
    title: PlaceOrder
    type: object
    additionalProperties: false
    $defs:
      Address:
        properties:
          street: {title: Street, type: string}
          city: {title: City, type: string}
          postcode: {pattern: '^[0-9]{5}$', title: Postcode, type: string}
        required: [street, city, postcode]
        title: Address
        type: object
        additionalProperties: false
      Line:
        properties:
          sku: {description: Product code., title: Sku, type: string}
          quantity:
            default: 1
            exclusiveMinimum: 0
            title: Quantity
            type: [integer, 'null']
          size:
            anyOf:
            - {$ref: '#/$defs/Size'}
            - {type: 'null'}
            default: null
        required: [sku]
        title: Line
        type: object
        additionalProperties: false
      Card:
        properties:
          kind: {const: card, title: Kind, type: string}
          last_four: {title: Last Four, type: string}
        required: [kind, last_four]
        title: Card
        type: object
        additionalProperties: false
      Invoice:
        properties:
          kind: {const: invoice, title: Kind, type: string}
          due: {format: date, title: Due, type: string}
        required: [kind, due]
        title: Invoice
        type: object
        additionalProperties: false
      Size:
        enum: [small, large]
        title: Size
        type: string
find_orders:
  exact: true
  schema:
    description: Search past orders.
    properties:
      where: {$ref: '#/$defs/Filter'}
      limit:
        default: 20
        maximum: 100
        minimum: 1
        title: Limit
        type: [integer, 'null']
    required: [where]
    title: FindOrders
    type: object
    additionalProperties: false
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
            type: [array, 'null']
        required: [field, equals]
        title: Filter
        type: object
        additionalProperties: false
count_stock:
  exact: false
  schema:
    description: Set the stock level of several products.
    properties:
      levels:
        type: array
        title: Levels
        items:
          type: object
          properties:
            key: {type: string}
            value: {type: integer}
          required: [key, value]
          additionalProperties: false
        description: A map, as a list of entries with distinct keys.
    required: [levels]
    title: CountStock
    type: object
    additionalProperties: false

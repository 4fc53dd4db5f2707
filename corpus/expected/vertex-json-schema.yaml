add_event:
  exact: true
  schema:
    type: object
    properties:
      title: {type: string, description: At least 1 character., pattern: ^(.|\s)+$}
      starts: {type: string, format: date, pattern: '^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))$'}
      minutes: {default: 30, type: integer, exclusiveMinimum: 0, maximum: 480, multipleOf: 15}
      place:
        type: array
        minItems: 2
        maxItems: 2
        description: Floor and room.
        prefixItems:
        - {type: number}
        - {type: string}
        items: false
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
        anyOf:
        - type: object
          properties:
            every:
              type: string
              enum: [day]
          required: [every]
        - type: object
          properties:
            every:
              type: string
              enum: [week]
            on:
              type: string
              enum: [mon, wed, fri]
          required: [every, on]
    required: [id]
set_climate:
  exact: false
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
        description: No duplicate items.
      note:
        type: [string, 'null']
    required: [mode]
    if:
      properties:
        mode:
          enum: [manual]
    then:
      properties:
        celsius: {type: number, exclusiveMinimum: 0}
      required: [celsius]
find_bed:
  exact: false
  schema:
    type: object
    properties:
      number: {type: integer}
      crop[latin]: {type: string, pattern: '^(?!unknown)[A-Z]'}
      extra: {type: object, description: Anything else to match.}
    description: 'At least one of these must hold: number is given | ["crop[latin]"] is given.'
place_order:
  exact: true
  schema:
    description: Place an order and say where it goes.
    properties:
      ship_to:
        description: Where the parcel goes.
        properties:
          street: {title: Street, type: string}
          city: {title: City, type: string}
          postcode: {pattern: '^[0-9]{5}$', title: Postcode, type: string}
        required: [street, city, postcode]
        title: Address
        type: object
      lines:
        items: {$ref: '#/$defs/Line'}
        minItems: 1
        title: Lines
        type: array
      payment:
        anyOf:
        - discriminator: {propertyName: kind}
          title: Payment
          properties:
            kind:
              enum: [card]
              title: Kind
              type: string
            last_four: {title: Last Four, type: string}
          required: [kind, last_four]
          type: object
        - discriminator: {propertyName: kind}
          title: Payment
          properties:
            kind:
              enum: [invoice]
              title: Kind
              type: string
            due: {format: date, title: Due, type: string}
          required: [kind, due]
          type: object
    required: [ship_to, lines, payment]
    title: PlaceOrder
    type: object
    $defs:
      Line:
        properties:
          sku: {description: Product code., title: Sku, type: string}
          quantity: {default: 1, exclusiveMinimum: 0, title: Quantity, type: integer}
          size:
            anyOf:
            - default: null
              enum: [small, large]
              title: Size
              type: string
            - {type: 'null'}
        required: [sku]
        title: Line
        type: object
find_orders:
  exact: true
  schema:
    description: Search past orders.
    properties:
      where: {$ref: '#/$defs/Filter'}
      limit: {default: 20, maximum: 100, minimum: 1, title: Limit, type: integer}
    required: [where]
    title: FindOrders
    type: object
    $defs:
      Filter:
        properties:
          field: {title: Field, type: string}
          equals:
            anyOf:
            - {type: string, title: Equals}
            - {type: integer, title: Equals}
          any_of:
            default: []
            items: {$ref: '#/$defs/Filter'}
            title: Any Of
            type: array
        required: [field, equals]
        title: Filter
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

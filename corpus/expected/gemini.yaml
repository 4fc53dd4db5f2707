add_event:
  exact: false
  schema:
    type: object
    properties:
      title: {type: string, minLength: 1}
      starts: {type: string, pattern: '^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))$',
        description: 'Format: date.'}
      minutes: {type: integer, maximum: 480, minimum: 1, description: 'Default: 30. A multiple of 15.'}
      place:
        type: object
        description: Floor and room. The items of an array, in order.
        properties:
          item_1: {type: number}
          item_2: {type: string}
        required: [item_1, item_2]
      link: {type: string, description: 'Format: uri.'}
    required: [title, starts]
update_event:
  exact: false
  schema:
    type: object
    properties:
      id: {type: string}
      note: {type: string, nullable: true}
      priority:
        type: string
        enum: ['1', '2', '3']
      labels:
        type: array
        items:
          type: object
          properties:
            key: {type: string}
            value: {type: boolean}
          required: [key, value]
        description: A map, as a list of entries with distinct keys.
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
      note: {type: string, nullable: true}
      celsius:
        anyOf:
        - {type: number, description: Greater than 0., minimum: 0}
        - type: object
          properties:
            option_2:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
              - type: object
                properties:
                  json: {type: string, description: 'An object, an array or null, as JSON text.'}
                required: [json]
          required: [option_2]
    required: [mode]
    description: If mode is "manual", then celsius is a number (greater than 0).
find_bed:
  exact: false
  schema:
    type: object
    properties:
      number: {type: integer}
      crop[latin]: {type: string, pattern: '^(?!unknown)[A-Z]'}
      extra: {type: string, description: 'Anything else to match. Written as JSON text: object.', pattern: '^\{.*\}$'}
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
        items:
          properties:
            sku: {description: Product code., title: Sku, type: string}
            quantity: {title: Quantity, type: integer, minimum: 1, description: 'Default: 1.'}
            size:
              anyOf:
              - enum: [small, large]
                title: Size
                type: string
              - {type: 'null'}
          required: [sku]
          title: Line
          type: object
        minItems: 1
        title: Lines
        type: array
      payment:
        anyOf:
        - properties:
            kind:
              enum: [card]
              title: Kind
              type: string
            last_four: {title: Last Four, type: string}
          required: [kind, last_four]
          title: Card
          type: object
        - properties:
            kind:
              enum: [invoice]
              title: Kind
              type: string
            due: {title: Due, type: string, description: 'Format: date.'}
          required: [kind, due]
          title: Invoice
          type: object
        title: Payment
    required: [ship_to, lines, payment]
    title: PlaceOrder
    type: object
find_orders:
  exact: false
  schema:
    description: Search past orders.
    properties:
      where:
        properties:
          field: {title: Field, type: string}
          equals:
            anyOf:
            - {type: string}
            - {type: integer}
            title: Equals
          any_of:
            items:
              properties:
                field: {title: Field, type: string}
                equals:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  title: Equals
                any_of:
                  items:
                    properties:
                      field: {title: Field, type: string}
                      equals:
                        anyOf:
                        - {type: string}
                        - {type: integer}
                        title: Equals
                      any_of:
                        items: {type: string, description: 'Recursive: the same shape as the Filter that holds it. Written
                            as JSON text: object.', pattern: '^\{.*\}$'}
                        title: Any Of
                        type: array
                        description: 'Default: [].'
                    required: [field, equals]
                    title: Filter
                    type: object
                  title: Any Of
                  type: array
                  description: 'Default: [].'
              required: [field, equals]
              title: Filter
              type: object
            title: Any Of
            type: array
            description: 'Default: [].'
        required: [field, equals]
        title: Filter
        type: object
      limit: {maximum: 100, minimum: 1, title: Limit, type: integer, description: 'Default: 20.'}
    required: [where]
    title: FindOrders
    type: object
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
        description: A map, as a list of entries with distinct keys.
    required: [levels]
    title: CountStock
    type: object

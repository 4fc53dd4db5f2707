add_event:
  exact: false
  schema:
    type: object
    properties:
      title: {type: string, description: At least 1 character.}
      starts: {type: string, description: 'Format: date. Matching the regex ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))$'}
      minutes: {type: integer, description: 'Greater than 0. At most 480. Default: 30. A multiple of 15.'}
      place:
        type: array
        description: 'Floor and room. Items in order: number; string. At least 2 items. At most 2 items.'
        items:
          anyOf:
          - {type: number}
          - {type: string}
      link: {type: string, description: 'Format: uri.'}
    required: [title, starts]
update_event:
  exact: false
  schema:
    type: object
    properties:
      id: {type: string}
      note:
        type: [string, 'null']
      priority:
        type: number
        enum: [1, 2, 3]
      labels: {type: object, description: 'Each value: boolean.'}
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
      vent: {type: integer, description: Percent open. At least 0. At most 100.}
      sensors:
        type: array
        items: {type: string}
        description: No duplicate items.
      note:
        type: [string, 'null']
      celsius:
        anyOf:
        - {type: number, description: Greater than 0.}
        - {}
    required: [mode]
find_bed:
  exact: false
  schema:
    type: object
    properties:
      number: {type: integer}
      crop[latin]: {type: string, description: 'Matching the regex ^(?!unknown)[A-Z]'}
      extra: {type: object, description: Anything else to match.}
place_order:
  exact: false
  schema:
    properties:
      ship_to:
        description: Where the parcel goes.
        properties:
          street: {type: string}
          city: {type: string}
          postcode: {type: string, description: 'Matching the regex ^[0-9]{5}$'}
        required: [street, city, postcode]
        type: object
      lines:
        items:
          properties:
            sku: {description: Product code., title: Sku, type: string}
            quantity: {default: 1, exclusiveMinimum: 0, title: Quantity, type: integer}
            size:
              anyOf:
              - enum: [small, large]
                title: Size
                type: string
              - {type: 'null'}
              default: null
          required: [sku]
          title: Line
          type: object
        type: array
        description: At least 1 item.
      payment:
        anyOf:
        - properties:
            kind:
              enum: [card]
              type: string
            last_four: {type: string}
          required: [kind, last_four]
          type: object
        - properties:
            kind:
              enum: [invoice]
              type: string
            due: {type: string, description: 'Format: date.'}
          required: [kind, due]
          type: object
    required: [ship_to, lines, payment]
    type: object
find_orders:
  exact: false
  schema:
    properties:
      where:
        properties:
          field: {type: string}
          equals:
            anyOf:
            - {type: string}
            - {type: integer}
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
                  default: []
                  items:
                    properties:
                      field: {title: Field, type: string}
                      equals:
                        anyOf:
                        - {type: string}
                        - {type: integer}
                        title: Equals
                      any_of:
                        default: []
                        items: {type: object, description: 'Recursive: the same shape as the Filter that holds it.'}
                        title: Any Of
                        type: array
                    required: [field, equals]
                    title: Filter
                    type: object
                  title: Any Of
                  type: array
              required: [field, equals]
              title: Filter
              type: object
            type: array
            description: 'Default: [].'
        required: [field, equals]
        type: object
      limit: {type: integer, description: 'At most 100. At least 1. Default: 20.'}
    required: [where]
    type: object
count_stock:
  exact: false
  schema:
    properties:
      levels: {type: object, description: 'Each value: integer.'}
    required: [levels]
    type: object

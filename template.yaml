AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Recite, long-term memory for AI agents that cites its sources.

Parameters:
  MemApiKeys:
    Type: String
    NoEcho: true
    Default: ""
    Description: Fixed keys as secret:agent pairs separated by commas. They are kept in Secrets Manager.
  Embedder:
    Type: String
    Default: minilm
    AllowedValues: [minilm, bedrock, none]
    Description: What finds text by meaning. Run `recite reindex` after a change.
  Llm:
    Type: String
    Default: none
    AllowedValues: [none, bedrock, openai]
    Description: What derives claims. With none, the built-in reader does, and no text goes to a language model.
  LlmModel:
    Type: String
    Default: ""
    Description: A Bedrock model or inference profile, or the model's name at LlmUrl.
  LlmUrl:
    Type: String
    Default: ""
    AllowedPattern: "^(https?://[^@\\s]+)?$"
    Description: The base URL of an OpenAI-compatible endpoint.
  LlmKey:
    Type: String
    NoEcho: true
    Default: ""
    Description: That endpoint's key, if it needs one. It is kept in Secrets Manager.
  LlmMaxTokens:
    Type: Number
    Default: 4096
    MinValue: 1
    Description: The most tokens in one reply of the language model.
  UrlAllow:
    Type: String
    Default: ""
    Description: Hosts, separated by commas, that URL ingest may fetch although their addresses are not public.
  RateLimit:
    Type: Number
    Default: 50
    MinValue: 0
    Description: Requests a second that one key may send to one instance. 0 turns the limit off.
  ThrottleRate:
    Type: Number
    Default: 500
    MinValue: 1
    Description: Requests a second that the gateway admits to each route, from all callers together.
  ThrottleBurst:
    Type: Number
    Default: 1000
    MinValue: 1
    Description: The largest burst that the gateway admits to each route.
  CorsOrigins:
    Type: String
    Default: ""
    AllowedPattern: "^(\\*|https?://[^/,\\s]+(,https?://[^/,\\s]+)*)?$"
    ConstraintDescription: must be origins such as https://app.example.com, with no path, joined by commas alone
    Description: Origins, separated by commas, whose pages may call the API.
  Architecture:
    Type: String
    Default: x86_64
    AllowedValues: [x86_64, arm64]
    Description: The layers must be built for it, which `make deploy` sees to.
  MemorySize:
    Type: Number
    Default: 1769
    MinValue: 512
    MaxValue: 10240
    Description: Megabytes for each function but the sweep. 1769 buys one core. A new account may allow only 512.
  WorkerConcurrency:
    Type: Number
    Default: 100
    MinValue: 2
    MaxValue: 1000
    Description: The most workers that run at once. The API gets what they leave of the account's concurrency.
  DomainName:
    Type: String
    Default: ""
    Description: A custom domain. Point its DNS record at the DomainTarget output.
  CertificateArn:
    Type: String
    Default: ""
    Description: That domain's ACM certificate, in this region.
  AlarmEmail:
    Type: String
    Default: ""
    Description: The address that alarms go to.
  CreateDashboard:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Whether to add a CloudWatch dashboard, which costs more than the rest of an idle stack.
  Tracing:
    Type: String
    Default: Active
    AllowedValues: [Active, PassThrough]
    Description: Active records invocations in X-Ray. PassThrough turns that off.
  LogDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 7, 14, 30, 60, 90, 180, 365, 731, 3653]
    Description: How long logs are kept.
  RestoredTable:
    Type: String
    Default: ""
    Description: The name of a table restored from a backup, to serve in place of the stack's own.

Rules:
  DomainNeedsCertificate:
    RuleCondition: !Not [!Equals [!Ref DomainName, ""]]
    Assertions:
      - { Assert: !Not [!Equals [!Ref CertificateArn, ""]], AssertDescription: DomainName needs CertificateArn. }
  LlmNeedsModel:
    RuleCondition: !Not [!Equals [!Ref Llm, none]]
    Assertions:
      - { Assert: !Not [!Equals [!Ref LlmModel, ""]], AssertDescription: Llm needs LlmModel. }
  OpenAiNeedsUrl:
    RuleCondition: !Equals [!Ref Llm, openai]
    Assertions:
      - { Assert: !Not [!Equals [!Ref LlmUrl, ""]], AssertDescription: Llm=openai needs LlmUrl. }

Conditions:
  UsesBedrockLlm: !Equals [!Ref Llm, bedrock]
  UsesOpenAiLlm: !Equals [!Ref Llm, openai]
  HasLlmKey: !And [!Condition UsesOpenAiLlm, !Not [!Equals [!Ref LlmKey, ""]]]
  EmbedsWithBedrock: !Equals [!Ref Embedder, bedrock]
  HasMemApiKeys: !Not [!Equals [!Ref MemApiKeys, ""]]
  HasCorsOrigins: !Not [!Equals [!Ref CorsOrigins, ""]]
  HasDomain: !And [!Not [!Equals [!Ref DomainName, ""]], !Not [!Equals [!Ref CertificateArn, ""]]]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  HasDashboard: !Equals [!Ref CreateDashboard, "true"]
  IsRestored: !Not [!Equals [!Ref RestoredTable, ""]]

Globals:
  Function:
    Runtime: python3.12
    # The handlers in functions/ ship in CoreLayer, so that one call switches a function's code, layers and settings.
    CodeUri: infra/placeholder/
    Timeout: 29
    MemorySize: !Ref MemorySize
    Architectures: [!Ref Architecture]
    Tracing: !Ref Tracing
    LoggingConfig: { LogGroup: !Ref FunctionLogs }
    Environment:
      Variables:
        RECITE_TABLE: !If [IsRestored, !Ref RestoredTable, !Ref Table]
        RECITE_BUCKET: !Ref Bucket
        RECITE_QUEUE: !Ref JobQueue
        RECITE_KEYS_SECRET: !If [HasMemApiKeys, !Ref KeysSecret, ""]
        RECITE_EMBEDDER: !Ref Embedder
        RECITE_URL_ALLOW: !Ref UrlAllow
        RECITE_ALLOWED_ORIGINS: !Ref CorsOrigins
        RECITE_RATE_LIMIT: !Ref RateLimit
        # Keeps two stacks' metrics apart.
        POWERTOOLS_SERVICE_NAME: !Ref AWS::StackName
        RECITE_MODELS: /opt/models
        ORT_DISABLE_TELEMETRY: "1"

Resources:
  Api:
    Type: AWS::Serverless::HttpApi
    Properties:
      DefaultRouteSettings: { ThrottlingRateLimit: !Ref ThrottleRate, ThrottlingBurstLimit: !Ref ThrottleBurst }
      AccessLogSettings:
        DestinationArn: !GetAtt AccessLogs.Arn
        # Paths and query strings hold names and questions. A route key is only the pattern.
        Format: >-
          {"request_id":"$context.requestId","time":"$context.requestTimeEpoch","method":"$context.httpMethod",
          "route":"$context.routeKey","status":"$context.status","ms":"$context.responseLatency",
          "bytes":"$context.responseLength","error":"$context.error.responseType"}
      # The gateway adds these headers. A preflight matches an ANY route, so web/app.py gives it its 204.
      CorsConfiguration: !If
        - HasCorsOrigins
        - AllowOrigins: !Split [",", !Ref CorsOrigins]
          AllowMethods: [GET, POST, PUT, PATCH, DELETE]
          AllowHeaders:
            [authorization, content-type, idempotency-key, if-match, if-none-match, x-agent-name,
             mcp-method, mcp-name, mcp-protocol-version]
          ExposeHeaders: [etag, retry-after]
          MaxAge: 3600
        - !Ref AWS::NoValue

  Domain:
    Type: AWS::ApiGatewayV2::DomainName
    Condition: HasDomain
    Properties:
      DomainName: !Ref DomainName
      DomainNameConfigurations:
        - { CertificateArn: !Ref CertificateArn, EndpointType: REGIONAL, SecurityPolicy: TLS_1_2 }

  DomainMapping:
    Type: AWS::ApiGatewayV2::ApiMapping
    Condition: HasDomain
    Properties: { ApiId: !Ref Api, DomainName: !Ref Domain, Stage: !Ref Api.Stage }

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      SSESpecification: { SSEEnabled: true }
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true }
      AttributeDefinitions:
        - { AttributeName: pk, AttributeType: S }
        - { AttributeName: sk, AttributeType: S }
      KeySchema:
        - { AttributeName: pk, KeyType: HASH }
        - { AttributeName: sk, KeyType: RANGE }

  Bucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration: [{ ServerSideEncryptionByDefault: { SSEAlgorithm: AES256 } }]
      PublicAccessBlockConfiguration:
        { BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true }
      # A page posts its upload straight to the bucket.
      CorsConfiguration: !If
        - HasCorsOrigins
        - CorsRules: [{ AllowedOrigins: !Split [",", !Ref CorsOrigins], AllowedMethods: [POST] }]
        - !Ref AWS::NoValue
      LifecycleConfiguration:
        Rules:
          - { Id: UnusedUploads, Status: Enabled, ExpirationInDays: 1, TagFilters: [{ Key: kind, Value: upload }] }

  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: ["s3:GetObject", "s3:PutObject", "s3:PutObjectTagging", "s3:DeleteObject", "s3:ListBucket"]
            Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]
            Condition: { Bool: { "aws:SecureTransport": "false" } }

  DeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600

  JobQueue:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      SqsManagedSseEnabled: true
      # Without these two, the whole queue takes 300 messages a second, and each write at /v1 sends one.
      DeduplicationScope: messageGroup
      FifoThroughputLimit: perMessageGroupId
      # Lambda requires at least the worker's timeout. The worker shortens it for a batch that runs long or fails.
      VisibilityTimeout: 330
      # More receives than a job has attempts, so that a job can record its own failure first.
      RedrivePolicy: { deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn, maxReceiveCount: 10 }

  AdminSecret:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: Manages Recite's keys at /admin/keys.
      # Functions that may not read it know it by this shape: see ADMIN_SHAPE in services/auth.py.
      GenerateSecretString:
        PasswordLength: 57
        # AWS refuses to require a kind of character when the list below leaves none of it.
        RequireEachIncludedType: false
        ExcludePunctuation: true
        # The emulator ignores ExcludePunctuation.
        ExcludeCharacters: '!"#$%&''()*+,-./:;<=>?@[\]^_`{|}~'

  KeysSecret:
    Type: AWS::SecretsManager::Secret
    Condition: HasMemApiKeys
    Properties:
      SecretString: !Ref MemApiKeys

  LlmKeySecret:
    Type: AWS::SecretsManager::Secret
    Condition: HasLlmKey
    Properties:
      SecretString: !Ref LlmKey

  # Each function has a role of its own, made of those policies below that it needs.
  ReadPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          # Scan is left out because no request may scan.
          - Effect: Allow
            Action: ["dynamodb:GetItem", "dynamodb:BatchGetItem", "dynamodb:Query"]
            Resource: !If
              - IsRestored
              - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${RestoredTable}
              - !GetAtt Table.Arn
          - !If
            - HasMemApiKeys
            - Effect: Allow
              Action: secretsmanager:GetSecretValue
              # Id is the ARN. So is Ref on AWS, but not on the emulator.
              Resource: !GetAtt KeysSecret.Id
            - !Ref AWS::NoValue

  WritePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          # IAM authorises a transaction by the actions inside it.
          - Effect: Allow
            Action: ["dynamodb:PutItem", "dynamodb:DeleteItem", "dynamodb:ConditionCheckItem"]
            Resource: !If
              - IsRestored
              - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${RestoredTable}
              - !GetAtt Table.Arn

  # Goes with SearchLayer: load a snapshot, ask the worker for a new one, and embed.
  SearchPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: "s3:GetObject", Resource: !Sub "${Bucket.Arn}/*/snapshots/*" }
          - { Effect: Allow, Action: "sqs:SendMessage", Resource: !GetAtt JobQueue.Arn }
          - !If
            - EmbedsWithBedrock
            - Effect: Allow
              Action: bedrock:InvokeModel
              Resource: !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}::foundation-model/amazon.titan-embed-text-v2:0
            - !Ref AWS::NoValue

  BlobsPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ["s3:GetObject", "s3:PutObject", "s3:PutObjectTagging", "s3:DeleteObject"]
            Resource: !Sub ${Bucket.Arn}/*
          - { Effect: Allow, Action: "s3:ListBucket", Resource: !GetAtt Bucket.Arn }

  QueuePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: "sqs:SendMessage", Resource: !GetAtt JobQueue.Arn }

  # infra/layers.toml says what each layer holds.
  CoreLayer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      ContentUri: infra/
      RetentionPolicy: Delete
    Metadata:
      BuildMethod: makefile

  SearchLayer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      ContentUri: infra/
      RetentionPolicy: Delete
    Metadata:
      BuildMethod: makefile

  RerankerLayer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      ContentUri: infra/
      RetentionPolicy: Delete
    Metadata:
      BuildMethod: makefile

  ReaderLayer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      ContentUri: infra/
      RetentionPolicy: Delete
    Metadata:
      BuildMethod: makefile

  DocumentsLayer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      ContentUri: infra/
      RetentionPolicy: Delete
    Metadata:
      BuildMethod: makefile

  McpLayer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      ContentUri: infra/
      RetentionPolicy: Delete
    Metadata:
      BuildMethod: makefile

  NotesFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.mem.notes.handler
      Layers: [!Ref CoreLayer, !Ref SearchLayer]
      Policies: [!Ref ReadPolicy, !Ref WritePolicy, !Ref SearchPolicy]
      Events:
        Root: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: /mem/notes } }
        Below: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/mem/notes/{proxy+}" } }

  RecallFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.mem.recall.handler
      Layers: [!Ref CoreLayer, !Ref SearchLayer, !Ref RerankerLayer]
      Policies: [!Ref ReadPolicy, !Ref WritePolicy, !Ref SearchPolicy]
      Events:
        Root: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: /mem/recall } }
        Below: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/mem/recall/{proxy+}" } }
        Pool: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/mem/pools/{name}/recall" } }
        BelowPool:
          Type: HttpApi
          Properties: { ApiId: !Ref Api, Method: ANY, Path: "/mem/pools/{name}/recall/{proxy+}" }

  CoreFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.mem.core.handler
      Layers: [!Ref CoreLayer]
      Policies: [!Ref ReadPolicy, !Ref WritePolicy]
      Events:
        Root: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: /mem/core } }
        Below: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/mem/core/{proxy+}" } }
        Entry: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: /mem/core-entry } }
        BelowEntry: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/mem/core-entry/{proxy+}" } }

  PoolsFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.mem.pools.handler
      Layers: [!Ref CoreLayer, !Ref SearchLayer]
      Policies:
        - !Ref ReadPolicy
        - !Ref WritePolicy
        - !Ref SearchPolicy
        # Deleting a pool deletes its snapshots.
        - Statement:
            - { Effect: Allow, Action: "s3:ListBucket", Resource: !GetAtt Bucket.Arn }
            - { Effect: Allow, Action: "s3:DeleteObject", Resource: !Sub "${Bucket.Arn}/*/snapshots/*" }
      Events:
        Root: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: /mem/pools } }
        # API Gateway refuses two differently named variables at one place in a path.
        One: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/mem/pools/{name}" } }
        Below: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/mem/pools/{name}/{proxy+}" } }

  AgentFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.mem.agent.handler
      Layers: [!Ref CoreLayer]
      Policies: [!Ref ReadPolicy, !Ref WritePolicy, !Ref QueuePolicy]
      Events:
        Root: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: /mem/agent } }
        Below: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/mem/agent/{proxy+}" } }

  DiscoveryFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.mem.discovery.handler
      Layers: [!Ref CoreLayer]
      Policies: [!Ref ReadPolicy]
      Events:
        Default: { Type: HttpApi, Properties: { ApiId: !Ref Api } }

  LabelsFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.v1.labels.handler
      Layers: [!Ref CoreLayer]
      Policies: [!Ref ReadPolicy, !Ref WritePolicy, !Ref QueuePolicy]
      Events:
        Root: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces" } }
        One: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}" } }
        Below: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}/{proxy+}" } }

  MessagesFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.v1.messages.handler
      Layers: [!Ref CoreLayer]
      Policies: [!Ref ReadPolicy, !Ref WritePolicy, !Ref QueuePolicy]
      Events:
        Messages:
          Type: HttpApi
          Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}/sessions/{session}/messages" }
        BelowMessages:
          Type: HttpApi
          Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}/sessions/{session}/messages/{proxy+}" }
        Events:
          Type: HttpApi
          Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}/events/{proxy+}" }
        Message:
          Type: HttpApi
          Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}/peers/{peer}/messages/{proxy+}" }
        Queue:
          Type: HttpApi
          Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}/queue/{proxy+}" }
        Reindex:
          Type: HttpApi
          Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}/reindex" }

  ClaimsFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.v1.claims.handler
      Layers: [!Ref CoreLayer, !Ref SearchLayer, !Ref ReaderLayer]
      Policies: [!Ref ReadPolicy, !Ref WritePolicy, !Ref SearchPolicy]
      Events:
        Claims:
          Type: HttpApi
          Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}/claims/{proxy+}" }
        Representation:
          Type: HttpApi
          Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}/peers/{peer}/representation" }
        BelowRepresentation:
          Type: HttpApi
          Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}/peers/{peer}/representation/{proxy+}" }

  ContextFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.v1.context.handler
      Layers: [!Ref CoreLayer, !Ref SearchLayer, !Ref RerankerLayer, !Ref ReaderLayer]
      Policies: [!Ref ReadPolicy, !Ref WritePolicy, !Ref SearchPolicy]
      Events:
        Ask:
          Type: HttpApi
          Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}/peers/{peer}/ask" }
        BelowAsk:
          Type: HttpApi
          Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}/peers/{peer}/ask/{proxy+}" }
        Peer:
          Type: HttpApi
          Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}/peers/{peer}/context" }
        BelowPeer:
          Type: HttpApi
          Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}/peers/{peer}/context/{proxy+}" }
        Profile:
          Type: HttpApi
          Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}/peers/{peer}/profile" }
        BelowProfile:
          Type: HttpApi
          Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}/peers/{peer}/profile/{proxy+}" }
        Session:
          Type: HttpApi
          Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}/sessions/{session}/context" }
        BelowSession:
          Type: HttpApi
          Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/workspaces/{ws}/sessions/{session}/context/{proxy+}" }

  TransferFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.v1.transfer.handler
      Layers: [!Ref CoreLayer, !Ref SearchLayer, !Ref ReaderLayer]
      Policies: [!Ref ReadPolicy, !Ref WritePolicy, !Ref SearchPolicy, !Ref BlobsPolicy]
      Events:
        Export: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: /v1/export } }
        BelowExport: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/export/{proxy+}" } }
        Import: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: /v1/import } }
        BelowImport: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/import/{proxy+}" } }

  SourcesFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.v1.sources.handler
      # A dry run reads its file.
      Layers: [!Ref CoreLayer, !Ref SearchLayer, !Ref DocumentsLayer]
      Policies: [!Ref ReadPolicy, !Ref WritePolicy, !Ref SearchPolicy, !Ref BlobsPolicy]
      Events:
        Ingest: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/ingest/{proxy+}" } }
        SourceList: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: /v1/sources } }
        Sources: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/sources/{proxy+}" } }

  QueryFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.v1.query.handler
      Layers: [!Ref CoreLayer, !Ref SearchLayer, !Ref RerankerLayer, !Ref ReaderLayer]
      Policies: [!Ref ReadPolicy, !Ref WritePolicy, !Ref SearchPolicy]
      Events:
        Root: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: /v1/query } }
        Below: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/query/{proxy+}" } }

  AccessFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.v1.access.handler
      Layers: [!Ref CoreLayer]
      Policies: [!Ref ReadPolicy]
      Events:
        Root: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: /v1/access } }
        Below: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/v1/access/{proxy+}" } }

  AdminFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.v1.admin.handler
      Layers: [!Ref CoreLayer]
      Environment:
        Variables:
          RECITE_ADMIN_SECRET: !Ref AdminSecret
      Policies:
        - !Ref ReadPolicy
        - !Ref WritePolicy
        - !Ref QueuePolicy
        - Statement:
            - { Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: !GetAtt AdminSecret.Id }
      Events:
        Below: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/admin/{proxy+}" } }

  McpFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.mcp.endpoint.handler
      Layers: [!Ref CoreLayer, !Ref SearchLayer, !Ref RerankerLayer, !Ref ReaderLayer, !Ref McpLayer]
      Policies:
        - !Ref ReadPolicy
        - !Ref WritePolicy
        - !Ref SearchPolicy
        # ingest_source leaves a file for the worker, and takes it back if it loses a race. It reads none.
        - Statement:
            - Effect: Allow
              Action: ["s3:PutObject", "s3:PutObjectTagging", "s3:DeleteObject"]
              Resource: !Sub ${Bucket.Arn}/*/uploads/*
            - { Effect: Allow, Action: "s3:ListBucket", Resource: !GetAtt Bucket.Arn }
      Events:
        Root: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: /mcp } }
        Below: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/mcp/{proxy+}" } }

  # It serves files, so it may not read the table.
  ConsoleFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.console.files.handler
      Layers: [!Ref CoreLayer]
      Events:
        Root: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: /console } }
        Below: { Type: HttpApi, Properties: { ApiId: !Ref Api, Method: ANY, Path: "/console/{proxy+}" } }

  # Written out, because the role that SAM makes for a queue's consumer may read every queue in the account.
  JobsRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
      ManagedPolicyArns: [!Ref ReadPolicy, !Ref WritePolicy, !Ref SearchPolicy, !Ref BlobsPolicy]
      Policies:
        - PolicyName: Worker
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes", "sqs:ChangeMessageVisibility"]
                Resource: !GetAtt JobQueue.Arn
              - { Effect: Allow, Action: ["logs:CreateLogStream", "logs:PutLogEvents"], Resource: !GetAtt FunctionLogs.Arn }
              # X-Ray has no resources to name.
              - { Effect: Allow, Action: ["xray:PutTraceSegments", "xray:PutTelemetryRecords"], Resource: "*" }
              - !If
                - HasLlmKey
                - { Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: !GetAtt LlmKeySecret.Id }
                - !Ref AWS::NoValue
              - !If
                - UsesBedrockLlm
                - Effect: Allow
                  Action: bedrock:InvokeModel
                  Resource:
                    # A profile routes to models in other regions, whose ids cannot be worked out from its own.
                    - !Sub arn:${AWS::Partition}:bedrock:*::foundation-model/*
                    - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:inference-profile/${LlmModel}
                    - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:project/default
                - !Ref AWS::NoValue

  JobsFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.workers.jobs.handler
      Timeout: 300
      Environment:
        Variables:
          RECITE_LLM: !Ref Llm
          RECITE_LLM_MODEL: !Ref LlmModel
          RECITE_LLM_MAX_TOKENS: !Ref LlmMaxTokens
          RECITE_LLM_URL: !If [UsesOpenAiLlm, !Ref LlmUrl, ""]
          RECITE_LLM_KEY_SECRET: !If [HasLlmKey, !Ref LlmKeySecret, ""]
      # A long job hands itself on through the queue, and Lambda would stop that as a loop after 16 turns.
      RecursiveLoop: Allow
      Layers: [!Ref CoreLayer, !Ref SearchLayer, !Ref ReaderLayer, !Ref DocumentsLayer]
      Role: !GetAtt JobsRole.Arn
      Events:
        Jobs:
          Type: SQS
          Properties:
            Queue: !GetAtt JobQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: { MaximumConcurrency: !Ref WorkerConcurrency }

  SweepFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: recite_entry.workers.sweep.handler
      Timeout: 120
      # It runs all month on an idle stack, and mostly waits.
      MemorySize: 256
      Tracing: PassThrough
      Layers: [!Ref CoreLayer]
      Policies:
        - !Ref ReadPolicy
        - !Ref QueuePolicy
        # It removes unwanted uploads, and the rows that say when to look for them.
        - Statement:
            - { Effect: Allow, Action: "s3:ListBucket", Resource: !GetAtt Bucket.Arn }
            - { Effect: Allow, Action: "s3:DeleteObject", Resource: !Sub "${Bucket.Arn}/*/uploads/*" }
            - Effect: Allow
              Action: dynamodb:DeleteItem
              Resource: !If
                - IsRestored
                - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${RestoredTable}
                - !GetAtt Table.Arn
      Events:
        Timer: { Type: Schedule, Properties: { Schedule: rate(5 minutes) } }

  FunctionLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogDays

  AccessLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogDays

  AlarmTopic:
    Type: AWS::SNS::Topic
    Condition: HasAlarmEmail
    Properties:
      Subscription: [{ Protocol: email, Endpoint: !Ref AlarmEmail }]

  # The gateway counts the failures of every function behind it, so a new route needs no alarm of its own.
  ApiErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Five or more requests got a 5xx in five minutes.
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{ Name: ApiId, Value: !Ref Api }]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 5
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmEmail, [!Ref AlarmTopic], []]

  ToolErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Five or more MCP tool calls failed in five minutes, where REST would have given a 5xx.
      Namespace: Recite
      MetricName: FailedTools
      Dimensions: [{ Name: service, Value: !Ref AWS::StackName }]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 5
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmEmail, [!Ref AlarmTopic], []]

  WorkerErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The worker crashed or timed out.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{ Name: FunctionName, Value: !Ref JobsFunction }]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmEmail, [!Ref AlarmTopic], []]

  FailedJobsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A job failed, and waits to be retried or discarded. The job_failed log lines give the cause.
      Namespace: Recite
      MetricName: FailedJobs
      Dimensions: [{ Name: service, Value: !Ref AWS::StackName }]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmEmail, [!Ref AlarmTopic], []]

  SweepErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The sweep failed, so lost jobs are neither woken nor measured.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{ Name: FunctionName, Value: !Ref SweepFunction }]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmEmail, [!Ref AlarmTopic], []]

  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A message is in the dead-letter queue.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{ Name: QueueName, Value: !GetAtt DeadLetterQueue.QueueName }]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmEmail, [!Ref AlarmTopic], []]

  OldestEventAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An event has been unfinished for 15 minutes.
      Namespace: Recite
      MetricName: OldestJobAge
      Dimensions: [{ Name: service, Value: !Ref AWS::StackName }]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 900
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmEmail, [!Ref AlarmTopic], []]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Condition: HasDashboard
    Properties:
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "metric", "width": 8, "properties": {
            "title": "Requests", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["AWS/ApiGateway", "Count", "ApiId", "${Api}"],
              ["AWS/ApiGateway", "4xx", "ApiId", "${Api}"],
              ["AWS/ApiGateway", "5xx", "ApiId", "${Api}"],
              ["Recite", "FailedTools", "service", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Latency, p95", "region": "${AWS::Region}", "stat": "p95", "metrics": [
              ["AWS/ApiGateway", "Latency", "ApiId", "${Api}"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Worker", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["Recite", "Wakeups", "service", "${AWS::StackName}"],
              ["Recite", "FailedWakeups", "service", "${AWS::StackName}"],
              ["Recite", "FailedJobs", "service", "${AWS::StackName}"],
              ["AWS/Lambda", "Errors", "FunctionName", "${JobsFunction}"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Waiting messages", "region": "${AWS::Region}", "stat": "Maximum", "metrics": [
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${JobQueue.QueueName}"],
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${DeadLetterQueue.QueueName}"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Oldest unfinished event", "region": "${AWS::Region}", "stat": "Maximum", "metrics": [
              ["Recite", "OldestJobAge", "service", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Lambda throttles, whole account", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["AWS/Lambda", "Throttles"]]}}
        ]}

Outputs:
  Endpoint:
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
  AdminSecret:
    Description: The id of the admin secret in Secrets Manager.
    Value: !Ref AdminSecret
  DomainTarget:
    Condition: HasDomain
    Description: What the custom domain's CNAME or alias record must point at.
    Value: !GetAtt Domain.RegionalDomainName
  Table:
    Description: The table in use.
    Value: !If [IsRestored, !Ref RestoredTable, !Ref Table]
  DeadLetterQueue:
    Value: !GetAtt DeadLetterQueue.Arn
  FunctionLogs:
    Value: !Ref FunctionLogs
